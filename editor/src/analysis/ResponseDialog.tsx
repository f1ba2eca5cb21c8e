import { Download } from "lucide-preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Response } from "../engine/analyses";
import { QuantityField } from "../forms/QuantityField";
import { csvText, formatQuantity, formatUnit, Plot, unwrapped } from "../plot";
import { Button, Dialog, download } from "../ui";
import type { Input } from "./inputs";
import { JobStatus } from "./JobStatus";
import { useJob } from "./job";
import type { JobResult } from "./jobs";
import { noiseGain } from "./rounding";
import { AddOutput, InputChoice, type Shaking, useInputs, useShaking } from "./shaking";

const points = 601;

type Judged = Response & { responds: boolean[] };

function judged(found: JobResult<"response">, shaking: Shaking): Judged {
  const { frequenciesHz, scales } = found;
  const [curves, inputUnit] = [shaking.named(found.curves), shaking.pair.input.unit || found.inputUnit];
  const responds = curves.map(({ magnitude, unit }) =>
    magnitude.some((gain, index) => gain > noiseGain(scales, frequenciesHz[index], unit, inputUnit)),
  );
  return { ...found, curves, inputUnit, responds };
}

function exportResponse({ frequenciesHz, curves }: Response): void {
  const names = curves.flatMap(({ output }) => [`${output}.magnitude`, `${output}.phase_deg`]);
  const columns = curves.flatMap(({ magnitude, phaseDeg }) => [magnitude, phaseDeg]);
  const text = csvText(["frequency_hz", ...names], [frequenciesHz, ...columns]);
  download("response.csv", new Blob([text], { type: "text/csv" }));
}

/** Whether the phase turns so far beside a peak that its top may lie well above the points. */
const isUnresolved = (phases: Float64Array, peak: number): boolean =>
  [peak - 1, peak + 1].some((beside) => Math.abs(phases[beside] - phases[peak]) > 30);

function perInput(unit: string, inputUnit: string): string {
  if (formatUnit(inputUnit) === "") return unit;
  if (unit === inputUnit) return "";
  const grouped = (text: string) => (/[/·*]/.test(text) ? `(${text})` : text);
  return `${grouped(unit || "1")}/${grouped(inputUnit)}`;
}

function Bode({ response, onRemove }: { response: Judged; onRemove(index: number): void }) {
  const { frequenciesHz: x, curves, inputUnit, responds } = response;
  const across = { label: "frequency", unit: "Hz", isLog: true };
  const gains = curves.map((curve, index) => ({
    label: curve.output,
    unit: perInput(curve.unit, inputUnit),
    x,
    y: responds[index] ? curve.magnitude : x.map(() => 0),
  }));
  // On one axis, so that the two plots line up.
  const isMixed = gains.some((gain) => gain.unit !== gains[0].unit);
  const shown = gains.map((gain) =>
    isMixed && gain.unit ? { ...gain, label: `${gain.label} (${formatUnit(gain.unit)})`, unit: "" } : gain,
  );
  const phases = curves.map((curve, index) => ({
    label: curve.output,
    unit: "°",
    x,
    y: responds[index] ? unwrapped(curve.phaseDeg, curve.magnitude) : x.map(() => Number.NaN),
  }));
  return (
    <>
      <Plot x={across} y={{ label: "magnitude", isLog: true }} curves={shown} height={230} onRemove={onRemove} />
      <Plot x={across} y={{ label: "phase" }} curves={phases} height={150} />
      {gains.map(({ label, unit, y }, index) => {
        const peak = y.indexOf(Math.max(...y));
        return (
          <p key={label} class="finding">
            {y[peak] > 0
              ? `${label} is greatest near ${formatQuantity(x[peak], "Hz", 3)}: ${formatQuantity(y[peak], unit, 3)}`
              : `${label} does not respond to this input.`}
            {isUnresolved(phases[index].y, peak) && " or more. The peak is narrower than the step in frequency."}
          </p>
        );
      })}
    </>
  );
}

function ResponseForm({ inputs }: { inputs: readonly Input[] }) {
  const job = useJob("response");
  const shaking = useShaking(inputs);
  const { input, outputs } = shaking.pair;
  const [from, setFrom] = useState<number | undefined>(undefined);
  const [to, setTo] = useState<number | undefined>(undefined);
  useLayoutEffect(() => job.clear(), [shaking.pair]);
  useEffect(() => {
    if (Number.isNaN(from) || Number.isNaN(to)) job.clear();
    else if (outputs.length === 0) void shaking.guessAgain();
    else
      void job.run({ ...shaking.rigged(), from, to, points }).then((found) => {
        if (found && !judged(found, shaking).responds.includes(true)) void shaking.guessAgain();
      });
  }, [shaking.pair, from, to]);

  const found = job.found.value;
  const response = found?.curves.length === outputs.length ? judged(found, shaking) : undefined;
  return (
    <div class="study">
      <div class="study-fields">
        <InputChoice shaking={shaking} />
        <QuantityField label="From" unit="Hz" placeholder={`${response?.frequenciesHz[0] ?? ""}`} onChange={setFrom} />
        <QuantityField label="To" unit="Hz" placeholder={`${response?.frequenciesHz.at(-1) ?? ""}`} onChange={setTo} />
        <AddOutput shaking={shaking} hasResult={response !== undefined} />
        <Button icon={Download} disabled={!response} onClick={() => response && exportResponse(response)}>
          Export the response
        </Button>
      </div>
      <JobStatus job={job} warnings={response?.warnings} />
      {response && (
        <Bode response={response} onRemove={(index) => shaking.choose({ outputs: outputs.toSpliced(index, 1) })} />
      )}
      {input.note && <p class="finding">{input.note}</p>}
    </div>
  );
}

export function ResponseDialog({ onClose }: { onClose(): void }) {
  const inputs = useInputs();
  return (
    <Dialog title="Frequency response" wide onClose={onClose}>
      {inputs.length > 0 ? <ResponseForm inputs={inputs} /> : <p>There is nothing to shake yet. Paint a mass first.</p>}
    </Dialog>
  );
}
