import { useState } from "preact/hooks";
import { type Curve, formatNumber, formatUnit, Plot } from "../plot";
import { type OptimumData, unpack } from "./data";
import { Page } from "./Page";
import { Card, Choice, Table } from "./parts";

/** One measure in every run, against a parameter. */
function Runs({ data, index }: { data: OptimumData; index: number }) {
  const [chosen, choose] = useState(0);
  const [measure, parameter] = [data.measures[index], data.parameters[chosen]];
  const [x, y, feasible] = [parameter.trials, measure.trials, data.feasible].map(unpack);
  const order = [...x.keys()].filter((run) => Number.isFinite(y[run])).sort((a, b) => x[a] - x[b]);
  const points = (label: string, wanted: number, colour: number): Curve => {
    const runs = order.filter((run) => feasible[run] === wanted);
    return {
      label,
      unit: measure.unit,
      style: "points",
      colour,
      x: runs.map((run) => x[run]),
      y: runs.map((run) => y[run]),
    };
  };
  const ends = [parameter.min, parameter.max] as const;
  const limits = data.conditions
    .filter((condition) => condition.measure === index)
    .map(
      ({ limit }): Curve => ({
        label: "limit",
        unit: measure.unit,
        style: "dashed",
        colour: 3,
        x: ends,
        y: [limit, limit],
      }),
    );
  const curves = [
    points(data.conditions.length > 0 ? "meets the conditions" : "runs", 1, 0),
    points("misses a condition", 0, 1),
    ...limits,
  ].filter((curve) => curve.x.length > 0);
  const tools = (
    <Choice label="Against" choices={data.parameters.map(({ name }) => name)} chosen={chosen} onChoose={choose} />
  );
  return (
    <Card title={`${measure.name} in each run`} tools={tools}>
      <Plot
        x={{ label: parameter.name, unit: parameter.unit, isLog: ends[0] > 0 && ends[1] >= 20 * ends[0] }}
        curves={curves}
        marks={[{ at: parameter.value, label: data.failure ? "nearest" : "best" }]}
        height={260}
      />
    </Card>
  );
}

export function OptimumReport({ data }: { data: OptimumData }) {
  const { parameters, measures, conditions } = data;
  const bold = (value: number) => <b key="value">{formatNumber(value, 6)}</b>;
  const parameterRow = (index: number) => {
    const { name, value, unit, min, max, given } = parameters[index];
    return [name, bold(value), formatUnit(unit), min, max, given];
  };
  const measureRow = (index: number) => {
    const condition = conditions[index - 1];
    const { name, value, unit } = measures[condition?.measure ?? 0];
    const verdict = !condition ? (data.isMaximum ? "greatest" : "least") : condition.isMet ? "met" : "missed";
    return [condition?.text ?? name, bold(value), formatUnit(unit), verdict];
  };
  return (
    <Page data={data} kind="Optimum">
      <div class="columns">
        <Card title={data.failure ? "The nearest point" : "The best point"}>
          <Table
            heads={["<Parameter", "Value", "<Unit", "From", "To", "In the scene"]}
            count={parameters.length}
            row={parameterRow}
          />
        </Card>
        <Card title="Measures there">
          <Table heads={["<Measure", "Value", "<Unit", "<It is"]} count={conditions.length + 1} row={measureRow} />
        </Card>
      </div>
      {measures.map(({ name }, index) => (
        <Runs key={name} data={data} index={index} />
      ))}
    </Page>
  );
}
