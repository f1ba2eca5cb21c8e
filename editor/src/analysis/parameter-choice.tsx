// The parameters that a fit or an optimum is to find, and the writing of what it found.

import type { ComponentChildren } from "preact";
import { change, scene } from "../document/store";
import { rounded } from "../math/vectors";
import { type Parameter, parameters, withParameter } from "../run/parameters";
import { reset } from "../run/player";

/** One step to undo. The run starts again, as starting values may be among them. */
export function applyValues(found: readonly { name: string; value: number }[]): void {
  let next = scene.peek();
  for (const { name, value } of found) {
    const parameter = parameters.peek().find((other) => other.name === name);
    if (parameter) next = withParameter(next, parameter, rounded(value / parameter.factor, 8) * parameter.factor);
  }
  reset();
  change(next);
}

interface ChoiceProps {
  among: readonly Parameter[];
  free: readonly string[];
  onChange(free: readonly string[]): void;
  children?: ComponentChildren;
}

export function ParameterChoice({ among, free, onChange, children }: ChoiceProps) {
  return (
    <fieldset class="study-fields">
      <legend>Parameters to find</legend>
      {among.map(({ name }) => (
        <label key={name} class="choice">
          <input
            type="checkbox"
            checked={free.includes(name)}
            onChange={() => onChange(free.includes(name) ? free.filter((other) => other !== name) : [...free, name])}
          />
          {name}
        </label>
      ))}
      {children}
    </fieldset>
  );
}
