import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { formatNumber, formatQuantity } from "../plot";
import type { Named } from "./data";
import "./map.css";
import { withUnit } from "./parts";
import { labelsOf, sorted } from "./series";

export interface Levels extends Named {
  levels: number[];
  /** Of a table that is varied: each level is a place in this list. */
  files?: string[];
}

export const levelLabels = ({ levels, files }: Levels): string[] =>
  files?.length ? levels.map((place) => files[place].replace(/.*[/\\]/, "")) : labelsOf(levels);

interface HeatMapProps {
  across: Levels;
  up: Levels;
  measure: Named;
  /** Row by row from the bottom; NaN where there is no result. */
  cells: Float64Array;
}

/** From dark to light, so that it reads in grey and with any colour blindness. */
const ramp = ["#2b1a63", "#31579c", "#1f948c", "#6cc966", "#f8e640"];

function colourOf(share: number): string {
  const place = Math.min(share, 0.9999) * (ramp.length - 1);
  const channel = (stop: number, at: number) => Number.parseInt(ramp[stop].slice(at, at + 2), 16);
  const [below, part] = [Math.floor(place), place % 1];
  return `rgb(${[1, 3, 5].map((at) => (1 - part) * channel(below, at) + part * channel(below + 1, at)).join(" ")})`;
}

const longest = (labels: string[]): number => labels.reduce((most, { length }) => Math.max(most, length), 0);

function Ticks({ labels, side }: { labels: string[]; side: "left" | "bottom" }) {
  // A phone has room for some 36 characters side by side.
  const most = side === "left" ? Math.min(7, 36 / (longest(labels) + 1)) : 7;
  const stride = Math.ceil(labels.length / most);
  return (
    <div class={`ticks from-${side}`}>
      {labels.map(
        (label, index) =>
          index % stride === 0 && (
            <span key={index} style={{ [side]: `${(100 * (index + 0.5)) / labels.length}%` }}>
              {label}
            </span>
          ),
      )}
    </div>
  );
}

/** One cell for each pair of levels, whatever their spacing. */
export function HeatMap({ across, up, measure, cells }: HeatMapProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [hovered, hover] = useState<number | undefined>(undefined);
  const [width, height] = [across.levels.length, up.levels.length];
  const [acrossLabels, upLabels] = useMemo(() => [levelLabels(across), levelLabels(up)], [across, up]);
  const known = sorted(cells);
  const [low = Number.NaN, high = Number.NaN] = [known[0], known.at(-1)];
  useLayoutEffect(() => {
    const pen = canvas.current?.getContext("2d");
    if (!pen) return;
    pen.clearRect(0, 0, width, height);
    for (const [cell, value] of cells.entries()) {
      if (Number.isNaN(value)) continue;
      pen.fillStyle = colourOf(high > low ? (value - low) / (high - low) : 0.5);
      pen.fillRect(cell % width, height - 1 - Math.floor(cell / width), 1, 1);
    }
  }, [cells]);
  const point = ({ offsetX, offsetY, currentTarget }: PointerEvent): void => {
    const { clientWidth, clientHeight } = currentTarget as HTMLElement;
    const place = (share: number, count: number) => Math.max(0, Math.min(count - 1, Math.floor(share * count)));
    hover(place(1 - offsetY / clientHeight, height) * width + place(offsetX / clientWidth, width));
  };
  const reading = (cell: number): string =>
    `${formatQuantity(cells[cell], measure.unit)} at ${across.name} = ${acrossLabels[cell % width]}, ${up.name} = ${upLabels[Math.floor(cell / width)]}`;
  return (
    <figure
      class="map"
      style={{ "--across": longest(acrossLabels), "--up": longest(upLabels) }}
      aria-label={`Map of ${measure.name} against ${across.name} and ${up.name}`}
    >
      <figcaption>
        {formatNumber(low)}
        <i style={{ background: `linear-gradient(90deg, ${ramp.join()})` }} />
        {formatQuantity(high, measure.unit)}
        <span class="map-reading">{hovered !== undefined && hovered < cells.length && reading(hovered)}</span>
      </figcaption>
      <span class="upright">{withUnit(up)}</span>
      <Ticks labels={upLabels} side="bottom" />
      <canvas
        ref={canvas}
        width={width}
        height={height}
        onPointerMove={point}
        onPointerLeave={() => hover(undefined)}
      />
      <Ticks labels={acrossLabels} side="left" />
      <span class="level">{withUnit(across)}</span>
    </figure>
  );
}
