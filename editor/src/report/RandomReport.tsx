import { useMemo } from "preact/hooks";
import { type Curve, formatQuantity, formatUnit, Plot, perHertz } from "../plot";
import { type Density, pointsOf, type RandomData } from "./data";
import { frameBufferOf } from "./frame-buffer";
import { Page } from "./Page";
import { Card, grouped, Table } from "./parts";
import { Stage } from "./Stage";
import { largest } from "./series";

const curveOf = ({ name, unit, density }: Density): Curve => ({
  label: name,
  unit: perHertz(unit),
  ...pointsOf(density),
});

export function RandomReport({ data }: { data: RandomData }) {
  const rest = useMemo(() => frameBufferOf(data)?.at(0), [data]);
  const { input, curves } = data;
  const given: Curve = { ...curveOf(input), label: `${input.name}, the input`, style: "dashed" };
  const x = { label: "Frequency", unit: "Hz", isLog: given.x[0] > 0 };
  const row = (index: number) => {
    const { name, unit, rms, density } = curves[index];
    const points = pointsOf(density);
    return [name, formatUnit(unit), rms, 3 * rms, rms > 0 ? points.x[largest(points.y)] : ""];
  };
  const groups = grouped(curves, ({ unit }) => unit, 5);
  const plot = (title: string, shown: Curve[]) => (
    <Card key={shown[0].label} title={title}>
      <Plot x={x} y={{ label: "Density", isLog: true }} curves={shown} height={280} />
    </Card>
  );
  return (
    <Page data={data} kind="Random vibration">
      <div class="columns">
        <Card
          title="Levels"
          caption={`The input is ${formatQuantity(input.rms, input.unit)} rms. Each level is about the output's value at rest.`}
        >
          <Table heads={["<Output", "<Unit", "rms", "3σ", "Densest at (Hz)"]} count={curves.length} row={row} />
        </Card>
        {rest && (
          <Card title="At rest">
            <Stage picture={rest} subject={rest} options={{ loads: false }} label="The machine at rest" />
          </Card>
        )}
      </div>
      {groups.map((group) =>
        plot(`Density of ${group.map(({ name }) => name).join(", ")}`, [
          ...group.map(curveOf),
          ...(group[0].unit === input.unit ? [given] : []),
        ]),
      )}
      {!groups.some(([{ unit }]) => unit === input.unit) && plot("Density of the input", [given])}
    </Page>
  );
}
