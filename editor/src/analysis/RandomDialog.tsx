import { Download, X } from "lucide-preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Psd, RandomResponse } from "../engine/analyses";
import { QuantityField } from "../forms/QuantityField";
import { csvText, formatNumber, formatQuantity, formatUnit, Plot, perHertz } from "../plot";
import { Button, Dialog, download, IconButton } from "../ui";
import { FileButton } from "./FileButton";
import type { Input } from "./inputs";
import { JobStatus } from "./JobStatus";
import { useJob } from "./job";
import type { JobResult } from "./jobs";
import { ResultTable } from "./ResultTable";
import { noiseGain } from "./rounding";
import { AddOutput, InputChoice, type Shaking, useInputs, useShaking } from "./shaking";

/** The same density at every frequency from one to another. */
const firstBand = { rms: 1, from: 0.1, to: 100 };

type Judged = RandomResponse & { responds: boolean[] };

function judged(found: JobResult<"random">, shaking: Shaking): Judged {
  const { frequenciesHz: hertz, scales, inputRms } = found;
  const [curves, inputUnit] = [shaking.named(found.curves), shaking.pair.input.unit || found.inputUnit];
  // As if the input were spread evenly over its band.
  const noise = (unit: string) =>
    hertz.subarray(1).reduce((sum, high, index) => {
      const gain = noiseGain(scales, (hertz[index] + high) / 2, unit, inputUnit);
      return sum + (gain ** 2 * (high - hertz[index])) / (hertz[hertz.length - 1] - hertz[0]);
    }, 0);
  const responds = curves.map(({ rms, unit }) => rms > inputRms * Math.sqrt(noise(unit)));
  return { ...found, curves, inputUnit, responds };
}

function flatPsd({ rms, from, to }: typeof firstBand): Psd | undefined {
  const density = rms ** 2 / (to - from);
  const isSound = rms > 0 && from > 0 && to > from && to < Infinity;
  return isSound ? { frequenciesHz: [from, to], density: [density, density], unit: "" } : undefined;
}

function exportDensities({ frequenciesHz, curves }: RandomResponse): void {
  const names = ["frequency_hz", ...curves.map(({ output }) => `${output}.density`)];
  const text = csvText(names, [frequenciesHz, ...curves.map(({ density }) => density)]);
  download("random.csv", new Blob([text], { type: "text/csv" }));
}

function Levels({ response, onRemove }: { response: Judged; onRemove(index: number): void }) {
  const { frequenciesHz: x, curves, responds } = response;
  const rows = curves.map((curve, index) => {
    const { output, unit, rms, density } = curve;
    if (!responds[index]) return [output, "no response", "", "", ""];
    const densest = x[density.indexOf(density.reduce((most, value) => Math.max(most, value)))];
    return [output, formatNumber(rms), formatNumber(3 * rms), formatUnit(unit), formatQuantity(densest, "Hz", 3)];
  });
  return (
    <>
      <ResultTable heads={["Output", "rms", "3σ", "Unit", "Densest at"]} rows={rows} />
      <Plot
        x={{ label: "frequency", unit: "Hz", isLog: x[0] > 0 }}
        y={{ label: "density", isLog: true }}
        curves={curves.map((curve, index) => ({
          label: curve.output,
          unit: perHertz(curve.unit),
          x,
          y: responds[index] ? curve.density : x.map(() => 0),
        }))}
        height={240}
        onRemove={onRemove}
      />
    </>
  );
}

function RandomForm({ inputs }: { inputs: readonly Input[] }) {
  const [job, reader] = [useJob("random"), useJob("psd")];
  const shaking = useShaking(inputs);
  const { input, outputs } = shaking.pair;
  const [band, setBand] = useState(firstBand);
  const read = reader.found.value;
  const psd = read ?? flatPsd(band);
  useLayoutEffect(() => job.clear(), [shaking.pair, band, read]);
  useEffect(() => {
    if (outputs.length === 0) void shaking.guessAgain();
    else if (psd)
      void job.run({ ...shaking.rigged(), psd }).then((found) => {
        if (found && !judged(found, shaking).responds.includes(true)) void shaking.guessAgain();
      });
  }, [shaking.pair, band, read]);

  const found = job.found.value;
  const response = found?.curves.length === outputs.length ? judged(found, shaking) : undefined;
  const field = (name: keyof typeof band, label: string, unit: string) => (
    <QuantityField
      key={name + unit}
      label={label}
      unit={unit}
      initial={String(Number.isNaN(band[name]) ? "" : band[name])}
      onChange={(value = Number.NaN) => setBand({ ...band, [name]: value })}
    />
  );
  return (
    <div class="study">
      <div class="study-fields">
        <InputChoice shaking={shaking} />
        {!read && [
          field("rms", "Level, rms", input.unit || "any"),
          field("from", "From", "Hz"),
          field("to", "To", "Hz"),
        ]}
      </div>
      <div class="study-fields file">
        <FileButton label="Choose a spectrum" onChoose={(data) => void reader.run(data)} />
        {read && <span>{read.description}</span>}
        {read && <IconButton icon={X} label="Use a flat spectrum" onClick={() => reader.clear()} />}
        <AddOutput shaking={shaking} hasResult={response !== undefined} />
        <Button icon={Download} disabled={!response} onClick={() => response && exportDensities(response)}>
          Export the densities
        </Button>
      </div>
      <JobStatus job={reader} reword={(message) => message.replace(/ with --unit, or 1 there.*/, " in its header.")} />
      <JobStatus job={job} warnings={response?.warnings} />
      {!psd && (
        <p class="job-failure" role="alert">
          Give a level above zero, and a range that starts above zero and rises.
        </p>
      )}
      {response && (
        <>
          <Levels response={response} onRemove={(index) => shaking.choose({ outputs: outputs.toSpliced(index, 1) })} />
          <p class="finding">
            The input is {formatQuantity(response.inputRms, response.inputUnit)} rms. Each level is about the output's
            value at rest. {input.note}
          </p>
        </>
      )}
    </div>
  );
}

export function RandomDialog({ onClose }: { onClose(): void }) {
  const inputs = useInputs();
  return (
    <Dialog title="Random vibration" wide onClose={onClose}>
      {inputs.length > 0 ? <RandomForm inputs={inputs} /> : <p>There is nothing to shake yet. Paint a mass first.</p>}
    </Dialog>
  );
}
