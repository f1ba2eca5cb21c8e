import { Lock } from "lucide-preact";
import { sketch } from "../document/store";
import { dot } from "../math/vectors";
import { formatQuantity } from "../plot";
import { Button } from "../ui";
import type { Hold, Movement, Settling } from "./settling";

const maxListed = 3;

const nameOf = ({ part }: Movement): string => sketch.peek().layout.parts[part].name;

function distanceText(metres: number): string {
  return metres < 1 ? formatQuantity(1000 * metres, "mm", 3) : formatQuantity(metres, "m", 3);
}

function movementText(movement: Movement): string {
  const degrees = Math.abs((movement.turn * 180) / Math.PI);
  const metres = Math.hypot(...movement.shift);
  const [moved, turned] = [`moved ${distanceText(metres)}`, `turned ${formatQuantity(degrees, "", 3)}°`];
  const isInPlace = metres < 1e-6 * sketch.peek().layout.size;
  return `${nameOf(movement)} ${degrees <= 0.01 ? moved : isInPlace ? turned : `${moved} and ${turned}`}`;
}

type Instability = NonNullable<Settling["instability"]>;

function wayOf({ fall: { shift }, axes }: Instability): string {
  const [axis] = axes.toSorted((a, b) => Math.abs(shift[b]) - Math.abs(shift[a]));
  const ways = [
    ["to the left", "to the right"],
    ["downward", "upward"],
  ];
  if (shift.length === 2) return ways[axis][Number(shift[axis] > 0)];
  return `along ${shift[axis] < 0 ? "−" : "+"}${"xyz"[axis]}`;
}

/** It went sideways, and came down. */
function isToppling({ fall: { shift }, axes }: Instability): boolean {
  const { gravity } = sketch.peek().layout;
  return axes.every((axis) => gravity[axis] === 0) && dot(gravity, shift) > 0;
}

function fallText(instability: Instability): string {
  if (instability.axes.length === 0) return `rolled over ${instability.fall.turn < 0 ? "" : "counter-"}clockwise`;
  if (instability.isFlip) return "swung right over";
  return `${isToppling(instability) ? "toppled" : "gave way"} ${wayOf(instability)}`;
}

export function SettleResult({ settling, onHold }: { settling: Settling; onHold(hold: Hold): void }) {
  const { movements, instability } = settling;
  const listed = movements.slice(0, maxListed).map(movementText).join("; ");
  const more = movements.length > maxListed ? `; and ${movements.length - maxListed} more moved less` : "";
  return (
    <div class="settled" role="status">
      {instability && (
        <p class="job-warning">
          It was unstable as drawn: {nameOf(instability.fall)} {fallText(instability)}.
        </p>
      )}
      <p class="finding">{movements.length > 0 ? `${listed}${more}.` : "Nothing moved."}</p>
      {instability && (
        <Button icon={Lock} onClick={() => onHold(instability.hold)}>
          Hold it {isToppling(instability) || instability.axes.length === 0 ? "upright" : "there"}: lock{" "}
          {instability.hold.lock.join(" and ")}
        </Button>
      )}
    </div>
  );
}
