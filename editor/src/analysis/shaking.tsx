// The choice of an input and of outputs, which the harmonic and the random response share.

import { Plus } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { scene, sketch, source } from "../document/store";
import { withTablesInside } from "../files/paths";
import { axisNames } from "../model/declarations";
import { textOf } from "../model/scene";
import { OutputPicker } from "../play/OutputPicker";
import { unitOf } from "../run/outputs";
import { parameters } from "../run/parameters";
import { firstPlotted } from "../run/plot-list";
import { Button } from "../ui";
import { type Input, listInputs } from "./inputs";
import { useJob } from "./job";

export function useInputs(): Input[] {
  return useState(() =>
    // The shake replaces an anchor's motion, and with it a use that may tell a table its unit.
    listInputs(
      withTablesInside(scene.peek(), source.peek().files),
      sketch.peek().layout,
      parameters.peek(),
      firstPlotted()[0],
    ),
  )[0];
}

export function useShaking(inputs: readonly Input[]) {
  const finder = useJob("livelyPlace");
  const [pair, setPair] = useState(() => ({ input: inputs[0], outputs: firstPlotted() }));
  const isGuess = useRef(true);
  const { input, outputs } = pair;
  return {
    inputs,
    pair,
    choose(changed: Partial<typeof pair>): void {
      isGuess.current = false;
      finder.cancel();
      setPair({ ...pair, ...changed });
    },
    /** What the engine is given. */
    rigged() {
      const { scene, parameter, recorded = (output: string) => output } = input.rig();
      return { source: { ...source.peek(), text: textOf(scene) }, input: parameter, outputs: outputs.map(recorded) };
    },
    /** The engine's curves under the names that the user chose. */
    named: <Curve extends { output: string; unit: string }>(curves: readonly Curve[]): Curve[] =>
      curves.map((curve, index) => {
        const output = outputs[index];
        return { ...curve, output, unit: curve.unit || (unitOf(output, sketch.peek().layout) ?? "") };
      }),
    /** For when the pair gives nothing. One that the user has chosen stays. */
    async guessAgain(): Promise<void> {
      if (!isGuess.current) return;
      isGuess.current = false;
      const pushes = inputs.filter(({ place, unit }) => place && unit === "N");
      const found = await finder.run({ source: source.peek(), nodes: pushes.map(({ place }) => place?.node ?? "") });
      const push = pushes.find(({ place }) => place?.node === found?.node && place?.axis === found?.axis);
      const axes = axisNames("", sketch.peek().layout.dimensions);
      if (found && push) setPair({ input: push, outputs: [`${found.node}.${axes[found.axis]}`] });
    },
  };
}

export type Shaking = ReturnType<typeof useShaking>;

export function InputChoice({ shaking: { inputs, pair, choose } }: { shaking: Shaking }) {
  return (
    <label>
      Input
      <select
        value={pair.input.label}
        onChange={({ currentTarget }) => choose({ input: inputs[currentTarget.selectedIndex] })}
      >
        {inputs.map(({ label }) => (
          <option key={label}>{label}</option>
        ))}
      </select>
    </label>
  );
}

/** Outputs that gave no result are replaced, as they have no legend from which to remove them. */
export function AddOutput({ shaking: { pair, choose }, hasResult }: { shaking: Shaking; hasResult: boolean }) {
  const [isPicking, setPicking] = useState(false);
  return (
    <>
      <Button icon={Plus} onClick={() => setPicking(true)}>
        Add an output
      </Button>
      {isPicking && (
        <OutputPicker
          title="Add an output"
          onPick={(output) => choose({ outputs: [...new Set([...(hasResult ? pair.outputs : []), output])] })}
          onClose={() => setPicking(false)}
        />
      )}
    </>
  );
}
