import type { FunctionComponent } from "preact";
import { change, scene } from "../document/store";
import { engine } from "../engine/page-engine";
import { membersOf } from "../files/json";
import { valueAt } from "../forms/address";
import { type FieldProps, Fields, Members, namesOf, UnknownFields } from "../forms/Field";
import { Gravity } from "../forms/Gravity";
import { notesAt } from "../forms/notes";
import { dimensionCount } from "../forms/quantity";
import { Fold, labelOf, Row } from "../forms/Row";
import { isList, type Scene, textOf } from "../model/scene";
import { newTable } from "../storage/open";
import { notify } from "../ui";
import { Changes, Parameters, Signals, Tables } from "./Definitions";
import { withDimensions } from "./dimensions";
import { makeSpatial } from "./spatial";

/** Fewer dimensions lose components, which come back if the user returns with no edit in between. */
let lastChange: { from: Scene; count: number; to: string } | undefined;

function choose(count: number): void {
  const now = scene.peek();
  const isReturn = lastChange?.count === count && lastChange.to === textOf(now);
  if (!isReturn && count === 3 && dimensionCount() === 2 && makeSpatial()) {
    lastChange = { from: now, count: 2, to: textOf(scene.peek()) };
    return;
  }
  const next = isReturn && lastChange ? lastChange.from : withDimensions(now, count);
  lastChange = { from: now, count: dimensionCount(), to: textOf(next) };
  if (next.parts.length < now.parts.length) notify("The ground was removed, as nothing can move towards it now.");
  change(next);
}

function Dimensions({ field, address }: FieldProps) {
  return (
    <Row label="Dimensions" help="Of space. Every vector gains or loses components to match." notes={notesAt(address)}>
      {(control) => (
        <select {...control} value={dimensionCount()} onChange={(event) => choose(Number(event.currentTarget.value))}>
          {Array.from({ length: field.maximum }, (_, index) => (
            <option key={index}>{index + 1}</option>
          ))}
        </select>
      )}
    </Row>
  );
}

const Settings = ({ field, address }: FieldProps) => (
  <Members fields={field.members} address={address} isPlain={field.name === "run"} />
);
const Alone = ({ field }: FieldProps) => <Fields fields={[field]} address={{ path: [] }} isPlain />;

const unfolded: Record<string, FunctionComponent<FieldProps>> = {
  name: Alone,
  gravity: Gravity,
  dimensions: Dimensions,
};
const folded: Record<string, FunctionComponent<FieldProps>> = {
  parameters: Parameters,
  run: Settings,
  air: Settings,
  damping: Settings,
  tables: Tables,
  signals: Signals,
  states: Signals,
  changes: Changes,
  record: Alone,
};

export function ScenePanel() {
  const fields = engine.declarations.scene;
  const propsOf = (name: string): FieldProps => ({
    field: fields[namesOf(fields).indexOf(name)],
    address: { path: [name] },
  });
  const rest = fields.filter(
    ({ name, kind }) => !(name in unfolded || name in folded || kind === "parts" || name === "view"),
  );
  return (
    <>
      <UnknownFields address={{ path: [] }} known={namesOf(fields)} />
      {Object.entries(unfolded).map(([name, Control]) => (
        <Control key={name} {...propsOf(name)} />
      ))}
      {Object.entries(folded).map(([name, Control]) => {
        const props = propsOf(name);
        const value = valueAt(props.address);
        const count = isList(value) ? value.length : props.field.kind === "map" ? membersOf(value).length : 0;
        const dropped = name === "tables" ? newTable.value?.name : undefined;
        return (
          <Fold
            key={name + dropped}
            title={labelOf(name)}
            count={count}
            notes={notesAt(props.address)}
            open={!!dropped}
          >
            <Control {...props} />
          </Fold>
        );
      })}
      <Fold title="About" notes={rest.flatMap(({ name }) => notesAt({ path: [name] }))}>
        <Fields fields={fields} shown={rest.toReversed()} address={{ path: [] }} isPlain />
      </Fold>
    </>
  );
}
