import type { Fit } from "../../engine/analyses";
import { formatNumber, formatQuantity, formatUnit, Plot } from "../../plot";
import { ResultTable } from "../ResultTable";

/** As many digits as the standard error leaves a meaning to, and one more. */
function digitsOf(value: number, error: number | undefined): number {
  const known = error && value ? Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(error)) + 2 : 5;
  return Math.min(8, Math.max(2, known));
}

export function FitResult({ fit }: { fit: Fit }) {
  return (
    <>
      {fit.curves.map(({ data, unit, time, value, rmsResidual, explained, description }) => (
        <div key={data.name}>
          <Plot
            x={{ label: "time", unit: "s" }}
            curves={[
              { label: data.name, unit, x: data.time, y: data.value, style: "points", colour: 1 },
              { label: `${data.output}, fitted`, unit, x: time, y: value, colour: 0 },
            ]}
            height={fit.curves.length > 1 ? 150 : 230}
          />
          <p class="finding">
            RMS residual {formatQuantity(rmsResidual, unit, 3)} · R² {formatNumber(explained)} · {description}
          </p>
        </div>
      ))}
      <ResultTable
        heads={["Parameter", "Was", "Fitted", "Standard error", "Unit"]}
        rows={fit.parameters.map(({ name, unit, guess, value, stdError }) => [
          name,
          formatNumber(guess),
          formatNumber(value, digitsOf(value, stdError)),
          stdError === undefined ? "not determined" : `± ${formatNumber(stdError, 2)}`,
          formatUnit(unit),
        ])}
      />
    </>
  );
}
