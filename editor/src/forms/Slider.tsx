import { useId, useRef } from "preact/hooks";
import { endGesture } from "../document/store";
import { formatQuantity } from "../plot";
import { type Address, editAt, parameterAddress, valueAt } from "./address";
import { quantityOf, writtenLike } from "./quantity";
import { type Scale, trackOf } from "./scale";

interface SliderProps {
  label: string;
  value: number;
  unit?: string;
  scale: Scale;
  /** All the changes of one drag have the same `gesture`, so they are undone together. */
  onSlide(value: number, gesture: string): void;
  onEnd?(): void;
}

export function Slider({ label, value, unit, scale, onSlide, onEnd }: SliderProps) {
  const gesture = useId();
  const { valueAt, ...track } = trackOf(scale, value);
  const hasSlid = useRef(false);
  const end = () => {
    if (!hasSlid.current) return;
    hasSlid.current = false;
    endGesture();
    onEnd?.();
  };
  return (
    <input
      type="range"
      class="tuner"
      aria-label={label}
      aria-valuetext={formatQuantity(value, unit)}
      {...track}
      onInput={(event) => {
        hasSlid.current = true;
        onSlide(valueAt(event.currentTarget.valueAsNumber), gesture);
      }}
      onPointerUp={end}
      onPointerCancel={end}
      onKeyUp={end}
      onBlur={end}
    />
  );
}

/** Writes an SI value in the unit that is written there now. */
export const slideAt = (address: Address, value: number, gesture?: string): void =>
  editAt(address, (old) => writtenLike(old, value), gesture);

export const parameterValue = (name: string): number | undefined => quantityOf(valueAt(parameterAddress(name)));

/** From its `min` and `max`, if it has them. */
export function parameterScale(name: string): Scale | undefined {
  const bound = (key: string) => quantityOf(valueAt({ path: ["parameters", name, key] }));
  const [low, high] = [bound("min") ?? 0, bound("max")];
  return high !== undefined && low < high && Number.isFinite(high - low) ? { low, high } : undefined;
}
