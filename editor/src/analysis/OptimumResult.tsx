import type { Optimum } from "../engine/analyses";
import { sentence } from "../forms/notes";
import { type Curve, formatNumber, formatQuantity, Plot } from "../plot";
import { ResultTable } from "./ResultTable";

/** The objective in every run, against one parameter. */
function Runs({ optimum, index }: { optimum: Optimum; index: number }) {
  const { parameters, measures, conditions, trials, shortfall } = optimum;
  const { name, unit, min, max, value } = parameters[index];
  const ended = trials
    .filter((trial) => trial.measures.length > 0)
    .sort((a, b) => a.parameters[index] - b.parameters[index]);
  const points = (label: string, isFeasible: boolean): Curve => {
    const runs = ended.filter((trial) => trial.isFeasible === isFeasible);
    const [x, y] = [runs.map((run) => run.parameters[index]), runs.map((run) => run.measures[0])];
    return { label, unit: measures[0].unit, style: "points", colour: Number(!isFeasible), x, y };
  };
  const curves = [
    points(conditions.length > 0 ? "meets the conditions" : "runs", true),
    points("misses a condition", false),
  ];
  return (
    <Plot
      x={{ label: name, unit, isLog: min > 0 && max >= 20 * min }}
      y={{ label: measures[0].name }}
      curves={curves.filter(({ x }) => x.length > 0)}
      marks={[{ at: value, label: shortfall ? "nearest" : "best" }]}
      height={170}
    />
  );
}

export function OptimumResult({ optimum }: { optimum: Optimum }) {
  const { parameters, measures, conditions, shortfall } = optimum;
  const valueText = (index: number) => formatQuantity(measures[index].value, measures[index].unit, 5);
  return (
    <>
      {shortfall && (
        <p class="job-failure" role="alert">
          {sentence(shortfall)}
        </p>
      )}
      <ResultTable
        heads={["Name", shortfall ? "Nearest" : "Best", "Note"]}
        rows={[
          ...parameters.map(({ name, unit, given, value }) => [
            name,
            formatQuantity(value, unit, 5),
            `was ${formatNumber(given)}`,
          ]),
          [measures[0].name, valueText(0), "the goal"],
          ...conditions.map(({ text, measure, isMet }) => [text, valueText(measure), isMet ? "met" : "missed"]),
        ]}
      />
      <div class="study-plots">
        {parameters.map(({ name }, index) => (
          <Runs key={name} optimum={optimum} index={index} />
        ))}
      </div>
    </>
  );
}
