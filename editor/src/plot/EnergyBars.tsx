import { formatQuantity } from "./numbers";
import "./plot.css";

const entries = ["kinetic", "gravity", "elastic", "dissipated", "supplied", "error"] as const;
/** The outputs that `EnergyBars` shows, in the order of its `values`. */
export const ledgerOutputs: readonly string[] = entries.map((entry) => `energy.${entry}`);

interface EnergyBarsProps {
  /** In joules, for each of `ledgerOutputs`. */
  values: ArrayLike<number>;
  /** The least and greatest that the bars must have room for. Those of the whole run keep the scale still. */
  range?: readonly [number, number];
}

function joules(energy: number, digits: number): string {
  const thousands = Math.min(3, Math.max(0, Math.floor(Math.log10(Math.abs(energy)) / 3))) || 0;
  return formatQuantity(energy / 1000 ** thousands, ["J", "kJ", "MJ", "GJ"][thousands], digits);
}

export function EnergyBars({ values, range = [0, 0] }: EnergyBarsProps) {
  const bars = entries.map((entry, index) => ({
    name: entry as string,
    value: values[index] ?? Number.NaN,
    background: entry === "error" ? "var(--danger)" : `var(--curve-${index})`,
  }));
  bars.splice(3, 0, { name: "total", value: values[0] + values[1] + values[2], background: "var(--text)" });
  const known = bars.map(({ value }) => value).filter(Number.isFinite);
  const [low, high] = [Math.min(0, range[0], ...known), Math.max(0, range[1], ...known)];
  const percent = (energy: number): string => `${((100 * energy) / (high - low || 1) || 0).toFixed(1)}%`;
  return (
    <dl class="energy-bars">
      {bars.map(({ name, value, background }) => (
        <div key={name} class={name}>
          <dt>{name}</dt>
          <dd class="energy-track" aria-hidden="true">
            <i style={{ left: percent(Math.min(0, value || 0) - low), width: percent(Math.abs(value)), background }} />
          </dd>
          <dd>{joules(value, name === "error" ? 2 : 4)}</dd>
        </div>
      ))}
    </dl>
  );
}
