import { Download } from "lucide-preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Response } from "../engine/analyses";
import { QuantityField } from "../forms/QuantityField";
import { csvText, formatQuantity, formatUnit, Plot } from "../plot";
import { Button, Dialog, download } from "../ui";
import type { Input } from "./inputs";
import { JobStatus } from "./JobStatus";
import { useJob } from "./job";
import { leastGain } from "./lively";
import { AddOutput, InputChoice, useInputs, useShaking } from "./shaking";

const points = 601;

const responds = ({ magnitude }: Response["curves"][number]): boolean => magnitude.some((gain) => gain > leastGain);

function exportResponse({ frequenciesHz, curves }: Response): void {
  const names = curves.flatMap(({ output }) => [`${output}.magnitude`, `${output}.phase_deg`]);
  const columns = curves.flatMap(({ magnitude, phaseDeg }) => [magnitude, phaseDeg]);
  const text = csvText(["frequency_hz", ...names], [frequenciesHz, ...columns]);
  download("response.csv", new Blob([text], { type: "text/csv" }));
}

/** Phases in degrees, without jumps of 360°. */
function unwrapped(phases: Float64Array): Float64Array {
  let last = 0;
  return phases.map((phase) => {
    // A lag of just half a turn, as of an undamped mode, is taken as a lag.
    last = phase + 360 * Math.floor((last - phase) / 360 + 0.5 - 1e-9);
    return last;
  });
}

function perInput(unit: string, inputUnit: string): string {
  if (formatUnit(inputUnit) === "") return unit;
  if (unit === inputUnit) return "";
  const grouped = (text: string) => (/[/·*]/.test(text) ? `(${text})` : text);
  return `${grouped(unit || "1")}/${grouped(inputUnit)}`;
}

function Bode({ response, unit, onRemove }: { response: Response; unit: string; onRemove(index: number): void }) {
  const { frequenciesHz: x, curves } = response;
  const across = { label: "frequency", unit: "Hz", isLog: true };
  const gains = curves.map((curve) => ({
    label: curve.output,
    unit: perInput(curve.unit, unit),
    x,
    y: responds(curve) ? curve.magnitude : x.map(() => 0),
  }));
  // On one axis, so that the two plots line up.
  const isMixed = gains.some((gain) => gain.unit !== gains[0].unit);
  const shown = gains.map((gain) =>
    isMixed && gain.unit ? { ...gain, label: `${gain.label} (${formatUnit(gain.unit)})`, unit: "" } : gain,
  );
  const phases = curves.map((curve) => ({
    label: curve.output,
    unit: "°",
    x,
    y: responds(curve) ? unwrapped(curve.phaseDeg) : x.map(() => Number.NaN),
  }));
  return (
    <>
      <Plot x={across} y={{ label: "magnitude", isLog: true }} curves={shown} height={230} onRemove={onRemove} />
      <Plot x={across} y={{ label: "phase" }} curves={phases} height={150} />
      {gains.map(({ label, unit, y }) => {
        const peak = y.indexOf(Math.max(...y));
        return (
          <p key={label} class="finding">
            {y[peak] > 0
              ? `${label} is greatest near ${formatQuantity(x[peak], "Hz", 3)}: ${formatQuantity(y[peak], unit, 3)}`
              : `${label} does not respond to this input.`}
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
        if (found && !found.curves.some(responds)) void shaking.guessAgain();
      });
  }, [shaking.pair, from, to]);

  const found = job.found.value;
  const response =
    found?.curves.length === outputs.length ? { ...found, curves: shaking.named(found.curves) } : undefined;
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
        <Bode
          response={response}
          unit={input.unit || response.inputUnit}
          onRemove={(index) => shaking.choose({ outputs: outputs.toSpliced(index, 1) })}
        />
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
