import { useRef, useState } from "preact/hooks";
import { withGroundsFixed } from "../document/grounds";
import { change, scene, sketch } from "../document/store";
import { isList } from "../model/scene";
import { Button } from "../ui";
import { valueAt, withEdit } from "./address";
import type { FieldProps } from "./Field";
import { VectorField } from "./ListFields";
import { notesAt } from "./notes";
import { dimensionCount, quantityOf } from "./quantity";
import { Slider } from "./Slider";

export const worlds = { Earth: 9.81, Moon: 1.62, None: 0 };

export function Gravity({ field, address }: FieldProps) {
  const [isOwn, setOwn] = useState(false);
  const written = valueAt(address) ?? Array.from({ length: dimensionCount() }, () => 0);
  const components = isList(written) ? written.map((value) => quantityOf(value, field.unit) ?? Number.NaN) : [];
  const strength = Number(Math.hypot(...components).toPrecision(10));
  const isPlain = isList(written) && written.every((value) => typeof value === "number");
  const world = isPlain ? Object.entries(worlds).find(([, value]) => value === strength)?.[0] : undefined;

  // The direction is remembered while the magnitude is zero.
  const down = useRef<number[]>([]);
  if (strength > 0 && components.length === dimensionCount()) down.current = components.map((part) => part / strength);
  else if (down.current.length !== dimensionCount())
    down.current = Array.from(
      { length: dimensionCount() },
      (_, axis) => -Number(axis === Math.min(dimensionCount(), 3) - 1),
    );
  const pull = (value: number, gesture?: string) => {
    const before = value === 0 ? withGroundsFixed(scene.peek(), sketch.peek().layout) : scene.peek();
    const gravity = down.current.map((part) => Number((part * value).toPrecision(10)) + 0);
    change(
      withEdit(before, address, () => gravity),
      gesture,
    );
  };

  const showsVector = isOwn || !isPlain || notesAt(address).length > 0;
  return (
    <fieldset class="gravity">
      <legend>
        Gravity {Number.isFinite(strength) && <span class="strength">{Number(strength.toPrecision(4))} m/s²</span>}
      </legend>
      <div class="segments">
        {Object.entries(worlds).map(([name, value]) => (
          <Button
            key={name}
            pressed={!isOwn && name === world}
            onClick={() => {
              setOwn(false);
              pull(value);
            }}
          >
            {name}
          </Button>
        ))}
        <Button pressed={isOwn || world === undefined} onClick={() => setOwn(true)}>
          Own
        </Button>
      </div>
      {isPlain && (
        <Slider
          label="Slide gravity"
          value={strength}
          unit={field.unit}
          scale={{ low: 0, high: Math.max(30, strength) }}
          onSlide={pull}
        />
      )}
      {showsVector && <VectorField field={field} address={address} />}
    </fieldset>
  );
}
