import { Lock } from "lucide-preact";
import { sketch } from "../document/store";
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
  const turned = degrees > 0.01 ? ` and turned ${formatQuantity(degrees, "", 3)}°` : "";
  return `${nameOf(movement)} moved ${distanceText(Math.hypot(...movement.shift))}${turned}`;
}

function wayOf({ shift }: Movement): string {
  const { gravity } = sketch.peek().layout;
  const level = shift.map((value, axis) => (gravity[axis] === 0 ? Math.abs(value) : 0));
  const axis = level.indexOf(Math.max(...level));
  if (shift.length === 2 && axis === 0) return shift[0] < 0 ? "to the left" : "to the right";
  return `along ${shift[axis] < 0 ? "−" : "+"}${"xyz"[axis]}`;
}

export function SettleResult({ settling, onHold }: { settling: Settling; onHold(hold: Hold): void }) {
  const { movements, instability } = settling;
  const listed = movements.slice(0, maxListed).map(movementText).join("; ");
  const more = movements.length > maxListed ? `; and ${movements.length - maxListed} more moved less` : "";
  return (
    <div class="settled" role="status">
      {instability && (
        <p class="job-warning">
          It was unstable as drawn: {nameOf(instability.fall)} toppled {wayOf(instability.fall)}.
        </p>
      )}
      <p class="finding">{movements.length > 0 ? `${listed}${more}.` : "Nothing moved."}</p>
      {instability && (
        <Button icon={Lock} onClick={() => onHold(instability.hold)}>
          Hold it upright: lock {instability.hold.lock.join(" and ")}
        </Button>
      )}
    </div>
  );
}
