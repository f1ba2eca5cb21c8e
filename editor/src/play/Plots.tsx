import { computed } from "@preact/signals";
import { ChartBarBig, Download, Plus, X } from "lucide-preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { sketch } from "../document/store";
import { countUpTo, EnergyBars, ledgerOutputs, Plot } from "../plot";
import { unitOf } from "../run/outputs";
import { IconButton, isNarrow } from "../ui";
import { OutputPicker } from "./OutputPicker";
import "./plots.css";
import { scrubTo, statedUntil } from "../run/player";
import { exportCsv, isDockOpen, outputsOfPlot, type PlotEntry, plots, setPlots } from "../run/plot-list";
import { events, gauge, hasBegun, results, status, time } from "../run/state";
import { eventLabel } from "./Timeline";
import { usePaced } from "./use-paced";

/** A window of more rows than this would take a frame's time to draw. */
const maxRows = 200_000;
const marks = computed(() => events.value.map((event) => ({ at: event.time, label: eventLabel(event) })));

/** The scene's whole run, which then slides along with the time shown. */
function timeWindow(): [number, number] {
  const { until = statedUntil.peek() ?? 10, sample = Infinity } = status.peek() ?? {};
  const width = Math.min(until || 10, maxRows * sample);
  const end = Math.max(width, time.peek());
  return [end - width, end];
}

interface LivePlotProps {
  x?: string;
  y: readonly string[];
  onChange(plot?: PlotEntry): void;
}

const total = "energy.total";

/** The most kinetic energy so far. It is the measure of a total's drift, since the total itself may well be zero. */
function useExchangedEnergy(isWanted: boolean): number {
  const readings = useMemo(() => gauge(isWanted ? ["energy.kinetic"] : []), [isWanted]);
  const most = useRef(0);
  usePaced(readings);
  most.current = hasBegun.peek() ? Math.max(most.current, readings.peek()[0] || 0) : 0;
  return most.current;
}

function LivePlot({ x, y, onChange }: LivePlotProps) {
  const [picking, pick] = useState<"x" | "y" | undefined>(undefined);
  const series = useMemo(() => computed(() => results.value.recording.series(outputsOfPlot({ x, y }))), [x, y]);
  const { layout } = sketch.value;
  const units = useMemo(() => [...y, x ?? ""].map((output) => unitOf(output, layout)), [x, y, layout]);
  const exchanged = useExchangedEnergy(y.includes(total));
  usePaced(series, time);

  const { time: times, values } = series.peek();
  const range = timeWindow();
  const [first, last] = [Math.max(0, countUpTo(times, range[0]) - 1), countUpTo(times, time.peek())];
  const shown = (column: Float64Array) => (x === undefined ? column : column.subarray(first, last));
  const across = shown(x === undefined ? times : values[y.length]);
  const inWindow = marks.peek().filter(({ at }) => at >= range[0] && at <= range[1]);
  return (
    <div class="plot-card">
      <Plot
        x={x === undefined ? { label: "time", unit: "s", range } : { label: x, unit: units[y.length] }}
        curves={y.map((label, index) => ({
          label,
          unit: units[index],
          x: across,
          y: shown(values[index]),
          leastSpan: label === total ? exchanged : 0,
        }))}
        hasPeriod={x === undefined}
        isParametric={x !== undefined}
        marks={inWindow}
        now={times.length === 0 ? undefined : x === undefined ? time.peek() : across.length - 1}
        height={isNarrow.value ? 110 : 136}
        onSeek={x === undefined ? scrubTo : undefined}
        onRemove={(gone) => onChange(y.length > 1 ? { x, y: y.filter((_, index) => index !== gone) } : undefined)}
      />
      <div class="plot-card-tools">
        <button type="button" aria-label={`Add a curve beside ${y[0]}`} onClick={() => pick("y")}>
          + curve
        </button>
        <button type="button" aria-label={`Plot ${y[0]} against…`} onClick={() => pick("x")}>
          against…
        </button>
      </div>
      {picking && (
        <OutputPicker
          title={picking === "x" ? "Plot against" : "Add a curve"}
          hasTime={picking === "x"}
          onPick={(output) => onChange(picking === "x" ? { x: output, y } : { x, y: [...new Set([...y, output])] })}
          onClose={() => pick(undefined)}
        />
      )}
    </div>
  );
}

function LiveEnergy() {
  const readings = useMemo(() => gauge(ledgerOutputs), []);
  const range = useRef<[number, number]>([0, 0]);
  usePaced(readings);
  // Gravity's zero is arbitrary, and a high scene's would dwarf the rest.
  const { gravityAtStart = 0, gravityDatum = 0 } = status.peek() ?? {};
  // An edit of a mass or of gravity moves that zero, and the ledger counts the move as supplied.
  const zeros: Record<string, number> = {
    "energy.gravity": gravityDatum,
    "energy.supplied": gravityDatum - gravityAtStart,
  };
  const values = readings.peek().map((value, index) => {
    const zero = zeros[ledgerOutputs[index]] ?? 0;
    // The zeros are large, and leave their rounding error behind.
    return Math.abs(value - zero) < 1e-12 * Math.abs(gravityDatum) ? 0 : value - zero;
  });
  const known = values.filter(Number.isFinite);
  // Before a run there are no values, and the scale starts afresh.
  const reach = known.length > 0 ? [...range.current, ...known] : [0];
  range.current = [Math.min(...reach), Math.max(...reach)];
  return (
    <section class="plot-card energy" aria-label="Energy">
      <h3>
        Energy <small>gravity's from the drawn pose</small>
      </h3>
      <EnergyBars values={values} range={range.current} />
    </section>
  );
}

function Dock() {
  const [isAdding, setAdding] = useState(false);
  const list = plots.value;
  const hasEnergy = list.some((plot) => "energy" in plot);
  const replace = (index: number) => (plot?: PlotEntry) => setPlots(list.toSpliced(index, 1, ...(plot ? [plot] : [])));
  return (
    <section class="plots panel" aria-label="Plots">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="plot-cards" tabIndex={0}>
        {list.map((plot, index) =>
          "energy" in plot ? <LiveEnergy key={index} /> : <LivePlot key={index} {...plot} onChange={replace(index)} />,
        )}
        {list.length === 0 && <p>Add a plot of any position, speed, force or energy.</p>}
      </div>
      <div class="plot-tools">
        <IconButton icon={X} label="Close the plots" onClick={() => (isDockOpen.value = false)} />
        <IconButton icon={Plus} label="Add a plot" onClick={() => setAdding(true)} />
        <IconButton
          icon={ChartBarBig}
          label="Energy bars"
          pressed={hasEnergy}
          onClick={() => setPlots(hasEnergy ? list.filter((plot) => !("energy" in plot)) : [{ energy: true }, ...list])}
        />
        <IconButton icon={Download} label="Export CSV" disabled={!hasBegun.value} onClick={exportCsv} />
      </div>
      {isAdding && (
        <OutputPicker
          title="Add a plot"
          onPick={(output) => setPlots([{ y: [output] }, ...list])}
          onClose={() => setAdding(false)}
        />
      )}
    </section>
  );
}

export function Plots() {
  return isDockOpen.value ? <Dock /> : null;
}
