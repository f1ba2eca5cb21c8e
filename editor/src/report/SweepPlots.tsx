import { useState } from "preact/hooks";
import { type Axis, type Curve, formatQuantity, formatUnit, Plot } from "../plot";
import { paddedRange } from "../plot/numbers";
import type { Range } from "../plot/types";
import { HeatMap, type Levels, levelLabels } from "./HeatMap";
import { Card, Choice, Table, withUnit } from "./parts";
import { distinct, histogram, percentile, sorted, suitsLog } from "./series";

/** A column of the runs. Its levels are its distinct values, rising. */
export interface Column extends Levels {
  values: Float64Array;
}

interface Slice {
  measure: Column;
  /** The runs to show. */
  rows: number[];
}

const axisOf = ({ name, unit, levels }: Column): Axis => ({ label: name, unit, isLog: suitsLog(levels) });
/** Room for rising values, with a margin. */
const around = (rising: ArrayLike<number>): Range => paddedRange([rising[0], rising[rising.length - 1]], false, 0.02);
const levelText = (column: Column, level: number): string =>
  `${column.name} = ${levelLabels(column)[column.levels.indexOf(level)]} ${formatUnit(column.unit)}`.trimEnd();

/** The measure's values at each level of a parameter, rising. */
function byLevel({ measure, rows }: Slice, { values, levels }: Column): Float64Array[] {
  const lists = new Map(levels.map((level) => [level, [] as number[]]));
  for (const row of rows) lists.get(values[row])?.push(measure.values[row]);
  return [...lists.values()].map(sorted);
}

const percentiles = (lists: Float64Array[], percent: number): number[] =>
  lists.map((list) => percentile(list, percent));

/** Against one axis: a curve for each of a few levels of another, or the spread of the draws. */
function Lines({ across, family, hasDraws, ...slice }: Slice & { across: Column; family?: Column; hasDraws: boolean }) {
  const { measure, rows } = slice;
  const curve = (label: string, y: number[], more?: Partial<Curve>): Curve => ({
    label,
    unit: measure.unit,
    x: across.levels,
    y,
    ...more,
  });
  const curves: Curve[] = [];
  if (family) {
    const levels = distinct(rows.filter((row) => !Number.isNaN(measure.values[row])).map((row) => family.values[row]));
    const count = Math.min(6, levels.length);
    for (let place = 0; place < count; place++) {
      const level = levels[Math.round((place * (levels.length - 1)) / (count - 1 || 1))];
      const lists = byLevel({ measure, rows: rows.filter((row) => family.values[row] === level) }, across);
      curves.push(curve(levelText(family, level), percentiles(lists, 50)));
    }
  } else {
    const lists = byLevel(slice, across);
    curves.push(curve(hasDraws ? "median" : measure.name, percentiles(lists, 50)));
    if (hasDraws)
      curves.push(
        ...[5, 95].map((percent) => curve(`${percent}%`, percentiles(lists, percent), { style: "dashed", colour: 5 })),
      );
    else if (lists.length <= 100) curves.push(curve("runs", percentiles(lists, 50), { style: "points", colour: 0 }));
  }
  return <Plot x={axisOf(across)} y={{ label: family && hasDraws ? "median" : "" }} curves={curves} height={280} />;
}

/** Files have no order to plot against: a bar for each, which is the median if other things vary too. */
function Bars({ across, ...slice }: Slice & { across: Column }) {
  const values = percentiles(byLevel(slice, across), 50);
  const most = Math.max(...values.filter(Number.isFinite).map(Math.abs));
  const labels = levelLabels(across);
  const row = (index: number) => [
    labels[index],
    values[index],
    <meter key="bar" max={most} value={Math.abs(values[index]) || 0} aria-label={labels[index]} />,
  ];
  const head = slice.rows.length > values.length ? "Median" : "Value";
  return (
    <Table
      heads={[`<${across.name}`, withUnit({ name: head, unit: slice.measure.unit }), "<Size"]}
      count={values.length}
      row={row}
    />
  );
}

function Surface({ across, up, measure, rows }: Slice & { across: Column; up: Column }) {
  const byRow = new Map(up.levels.map((level) => [level, [] as number[]]));
  for (const row of rows) byRow.get(up.values[row])?.push(row);
  const cells = [...byRow.values()].flatMap((some) => percentiles(byLevel({ measure, rows: some }, across), 50));
  return <HeatMap across={across} up={up} measure={measure} cells={Float64Array.from(cells)} />;
}

function Draws({ measure, rows, drawn }: Slice & { drawn: Column }) {
  const values = sorted(rows.map((row) => measure.values[row]));
  const marks = [5, 50, 95].map((percent) => ({ at: percentile(values, percent), label: `${percent}%` }));
  const order = rows
    .filter((row) => Number.isFinite(drawn.values[row]))
    .toSorted((a, b) => drawn.values[a] - drawn.values[b]);
  const [x, y] = [drawn, measure].map((column) => order.map((row) => column.values[row]));
  return (
    <div class="columns">
      <div>
        <Plot
          x={{ label: measure.name, unit: measure.unit, range: around(values) }}
          curves={[{ label: "runs in each bin", ...histogram(values) }]}
          marks={marks}
          height={240}
        />
        <p class="caption">
          Percentiles: {marks.map(({ at, label }) => `${label} at ${formatQuantity(at, measure.unit, 6)}`).join(", ")}.
        </p>
      </div>
      <Plot
        x={{ ...axisOf(drawn), range: suitsLog(drawn.levels) ? undefined : around(x) }}
        curves={[{ label: measure.name, unit: measure.unit, style: "points", x, y }]}
        height={240}
      />
    </div>
  );
}

/** One measure. `axes` are the grid's, those with most levels first. */
export function SweepPlots({
  measure,
  axes,
  drawn,
  others,
}: {
  measure: Column;
  axes: Column[];
  drawn: Column[];
  others: Column[];
}) {
  const scatterAxes = [...drawn, ...others];
  const [order, setOrder] = useState(axes);
  const [places, setPlaces] = useState<Record<string, number>>({});
  const [scattered, scatter] = useState(0);
  const [across, up, ...held] = order;
  const firstResult = measure.values.findIndex(Number.isFinite);
  const placeOf = ({ name, levels, values }: Column): number =>
    Object.hasOwn(places, name) ? places[name] : levels.indexOf(values[firstResult]);
  const rowsAt = (fixed: Column[]): number[] =>
    fixed.reduce(
      (rows, axis) => {
        const level = axis.levels[placeOf(axis)];
        return rows.filter((row) => axis.values[row] === level);
      },
      [...measure.values.keys()],
    );
  const levelChoice = (axis: Column) => (
    <Choice
      key={axis.name}
      label={`At ${axis.name}`}
      choices={levelLabels(axis)}
      chosen={placeOf(axis)}
      onChoose={(place) => setPlaces({ ...places, [axis.name]: place })}
    />
  );
  const tools = across && (
    <>
      <Choice
        label="Against"
        choices={axes.map(({ name }) => name)}
        chosen={axes.indexOf(across)}
        onChoose={(index) => setOrder([axes[index], ...order.filter((axis) => axis !== axes[index])])}
      />
      {held.map(levelChoice)}
    </>
  );
  const rows = rowsAt(held);
  return (
    <Card title={measure.name} tools={tools}>
      {across && (
        <div class="columns">
          {across.files?.length ? (
            <Bars measure={measure} rows={rows} across={across} />
          ) : (
            <Lines measure={measure} rows={rows} across={across} family={up} hasDraws={drawn.length > 0} />
          )}
          {up && <Surface measure={measure} rows={rows} across={across} up={up} />}
        </div>
      )}
      {drawn.length > 0 && (
        <>
          <div class="tools">
            {order.slice(0, 2).map(levelChoice)}
            <Choice
              label="Scatter against"
              choices={scatterAxes.map(({ name }) => name)}
              chosen={scattered}
              onChoose={scatter}
            />
          </div>
          <Draws measure={measure} rows={rowsAt(order)} drawn={scatterAxes[scattered]} />
        </>
      )}
    </Card>
  );
}
