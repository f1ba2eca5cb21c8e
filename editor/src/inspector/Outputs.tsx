import { type ReadonlySignal, useComputed } from "@preact/signals";
import { ChartLine } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { scene } from "../document/store";
import type { PartDeclaration } from "../engine/types";
import { dimensionCount } from "../forms/quantity";
import { help } from "../forms/Row";
import { outputsIn } from "../model/declarations";
import { formatQuantity } from "../plot";
import { gauge, hasBegun } from "../run/player";
import { plotOutput } from "../run/plot-list";
import { IconButton } from "../ui";

/** Only its text changes from frame to frame. */
function Reading({ values, index, unit }: { values: ReadonlySignal<number[]>; index: number; unit: string }) {
  return <>{useComputed(() => formatQuantity(values.value[index], unit === "1" ? "" : unit))}</>;
}

interface OutputsProps {
  declared: PartDeclaration;
  index: number;
  /** A part needs a name before its outputs can be read. */
  idOf(index: number): string;
}

export function Outputs({ declared, index, idOf }: OutputsProps) {
  const { id } = scene.value.parts[index];
  const outputs = outputsIn(declared.type, dimensionCount());
  const names = outputs.map(({ name }) => `${id}.${name}`);
  const values = useMemo(() => gauge(names), [names.join()]);
  return (
    <>
      {(!id || !hasBegun.value) && <p class="summary">{id ? "Play to read them." : "Name the part to read them."}</p>}
      <ul class="outputs" key={names.join()}>
        {outputs.map(({ name, unit, ...output }, address) => (
          <li key={name} onPointerEnter={() => (help.value = `${name}: ${output.help.replace(/; likewise.*/, ".")}`)}>
            <span class="name">{name}</span>
            <b>
              <Reading values={values} index={address} unit={unit} />
            </b>
            <IconButton
              icon={ChartLine}
              class="small"
              label={`Plot ${name}`}
              onClick={() => plotOutput(`${idOf(index)}.${name}`)}
            />
          </li>
        ))}
      </ul>
    </>
  );
}
