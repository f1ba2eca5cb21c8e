import { useMemo, useState } from "preact/hooks";
import { type Curve, formatUnit, Plot, unwrapped } from "../plot";
import { type Points, pointsOf, type ResponseData } from "./data";
import { frameBufferOf } from "./frame-buffer";
import { Page } from "./Page";
import { Card, Choice, grouped, Table } from "./parts";
import { Stage } from "./Stage";
import { largest } from "./series";

interface Bode {
  label: string;
  unit: string;
  magnitude: Points;
  phase: Points;
}

const scales = ["Logarithmic", "Linear"];

function ratioUnit(output: string, input: string): string {
  return input ? `${output} per ${input}` : `${output} per unit`;
}

function BodePlots({ bodes, input }: { bodes: Bode[]; input: string }) {
  const { x: frequencies } = bodes[0].magnitude;
  const [across, setAcross] = useState(
    frequencies[0] > 0 && frequencies[frequencies.length - 1] > 4 * frequencies[0] ? 0 : 1,
  );
  const [up, setUp] = useState(0);
  const x = { label: "Frequency", unit: "Hz", isLog: across === 0 };
  const style = frequencies.length < 8 ? "points" : "line";
  const magnitudes = bodes.map(({ label, unit, magnitude }): Curve => ({ label, unit, style, ...magnitude }));
  const phases = bodes.map(
    ({ label, phase, magnitude }): Curve => ({
      label,
      unit: "°",
      style,
      x: phase.x,
      y: style === "line" ? unwrapped(phase.y, magnitude.y) : phase.y,
    }),
  );
  const tools = (
    <>
      <Choice label="Frequency" choices={scales} chosen={across} onChoose={setAcross} />
      <Choice label="Magnitude" choices={scales} chosen={up} onChoose={setUp} />
    </>
  );
  return (
    <Card title={`Response to ${input}, in ${formatUnit(bodes[0].unit)}`} tools={tools}>
      <Plot x={x} y={{ label: "Magnitude", isLog: up === 0 }} curves={magnitudes} height={280} />
      <Plot x={x} y={{ label: "Phase" }} curves={phases} height={180} />
    </Card>
  );
}

export function ResponseReport({ data }: { data: ResponseData }) {
  const rest = useMemo(() => frameBufferOf(data)?.at(0), [data]);
  const bodes = data.curves.map(({ output, unit, magnitude, phase }) => ({
    label: output,
    unit: ratioUnit(unit, data.inputUnit),
    magnitude: pointsOf(magnitude),
    phase: pointsOf(phase),
  }));
  const row = (index: number) => {
    const { label, unit, magnitude } = bodes[index];
    const peak = largest(magnitude.y);
    return [label, magnitude.y[peak], formatUnit(unit), magnitude.x[peak]];
  };
  return (
    <Page data={data} kind="Frequency response">
      {grouped(bodes, ({ unit }) => unit).map((group) => (
        <BodePlots key={group[0].label} bodes={group} input={data.input} />
      ))}
      <div class="columns">
        <Card title="Peaks" caption="The greatest among the frequencies that were asked for.">
          <Table heads={["<Output", "Magnitude", "<Unit", "at (Hz)"]} count={bodes.length} row={row} />
        </Card>
        {rest && (
          <Card title="At rest">
            <Stage picture={rest} subject={rest} options={{ loads: false }} label="The machine at rest" />
          </Card>
        )}
      </div>
    </Page>
  );
}
