// A form from declarations: each kind of field has its control, and the nested kinds have more of the same.

import { X } from "lucide-preact";
import type { FunctionComponent } from "preact";
import { useState } from "preact/hooks";
import type { FieldDeclaration } from "../engine/types";
import { membersOf } from "../files/json";
import { declarationOf, fieldsIn, namesFile, typedLink } from "../model/declarations";
import { isList } from "../model/scene";
import { IconButton } from "../ui";
import { type Address, editAt, inside, setAt, shared, valueAt, valuesAt, withExclusions } from "./address";
import { AttachmentField, AttachmentsField, NamesField, NumbersField, VectorField } from "./ListFields";
import { NumberField } from "./NumberField";
import { notesAt } from "./notes";
import { dimensionCount, shownText } from "./quantity";
import { Fold, labelOf, Notes, Row } from "./Row";
import { ChoiceField, ColorField, FileField, FlagField, TextField } from "./SimpleFields";

export interface FieldProps {
  field: FieldDeclaration;
  address: Address;
  /** Numbers have no slider. */
  isPlain?: boolean;
}

export interface FieldsProps {
  /** All that the object may hold. */
  fields: readonly FieldDeclaration[];
  /** Those of them to show; by default all. */
  shown?: readonly FieldDeclaration[];
  /** Of the object. */
  address: Address;
  isPlain?: boolean;
}

/** Fields that people tune, which come first even while they have their defaults. */
const primaryFields = new Set(
  `stiffness damping rest_length c_x c_y zeta friction restitution torque brake force speed open drag_coefficient
   total_mass shape min max`.split(/\s+/),
);

const isSet = (address: Address, name: string): boolean =>
  valuesAt(inside(address, name)).some((value) => value !== undefined);

const rivalsOf = ({ name, excludes }: FieldDeclaration, fields: readonly FieldDeclaration[]): FieldDeclaration[] =>
  fields.filter((other) => excludes.includes(other.name) || other.excludes.includes(name));

/** Its rivals, and the fields that mean nothing without them. */
function exclusiveWith(field: FieldDeclaration, fields: readonly FieldDeclaration[]): string[] {
  const rivals = namesOf(rivalsOf(field, fields));
  const dependants = fields.filter((other) => other !== field && other.needs.some((name) => rivals.includes(name)));
  return [...rivals, ...namesOf(dependants)];
}

/** Whether a field is among the few that are shown unfolded. */
export function isPrimary(field: FieldDeclaration, fields: readonly FieldDeclaration[], address: Address): boolean {
  if (field.drawing) return false;
  if (field.required || isSet(address, field.name)) return true;
  const isWanted = primaryFields.has(field.name) || (namesFile(field) && !field.dimensions);
  return isWanted && !exclusiveWith(field, fields).some((rival) => isSet(address, rival));
}

export function Fields({ fields, shown = fields, address, isPlain }: FieldsProps) {
  return shown.map((field) => {
    const Control = namesFile(field) ? FileField : (controls[field.kind] ?? TextField);
    const own = withExclusions(inside(address, field.name), exclusiveWith(field, fields));
    return <Control key={field.name} field={field} address={own} isPlain={isPlain} />;
  });
}

/** What is wrong with an object as a whole, and its keys that nothing declares, each with a way to remove it. */
export function UnknownFields({ address, known }: { address: Address; known: readonly string[] }) {
  const keys = new Set(valuesAt(address).flatMap((value) => membersOf(value).map(([key]) => key)));
  const strays = [...keys].filter((key) => !known.includes(key));
  return (
    <>
      <Notes notes={notesAt(address, [...known, ...strays])} />
      {strays.slice(0, 50).map((key) => (
        <Row key={key} label={key} notes={notesAt(inside(address, key))}>
          {(control) => (
            <>
              <input {...control} readOnly value={shownText(valueAt(inside(address, key)))} />
              <IconButton
                icon={X}
                class="small"
                label={`Remove ${key}`}
                onClick={() => setAt(inside(address, key), undefined)}
              />
            </>
          )}
        </Row>
      ))}
    </>
  );
}

export const namesOf = (fields: readonly FieldDeclaration[]): string[] => fields.map(({ name }) => name);

/** The members of an object. */
export function Members(props: FieldsProps) {
  return (
    <>
      <UnknownFields address={props.address} known={namesOf(props.fields)} />
      <Fields {...props} />
    </>
  );
}

/** An object that holds just one of its members, as a shape does, with any that go beside it. */
function OneOfField({ field, address, onNone }: FieldProps & { onNone?(): void }) {
  const [wanted, want] = useState<string | undefined>(undefined);
  const { members } = field;
  const choices = members.filter((member) => rivalsOf(member, members).length > 0);
  const chosen = choices.filter(({ name }) => (wanted ? name === wanted : isSet(address, name)));
  const goesBeside = ({ name, needs }: FieldDeclaration) =>
    isSet(address, name) ||
    (needs.length > 0 ? needs.every((other) => namesOf(chosen).includes(other)) : onNone && name !== "scale");
  const shown = members.filter((member) => (choices.includes(member) ? chosen.includes(member) : goesBeside(member)));
  const choose = (name: string) => {
    want(name || undefined);
    if (name === "" && onNone) onNone();
    else if (name === "") setAt(address, undefined);
  };
  return (
    <>
      <Row label={labelOf(field.name)} help={field.help}>
        {(control) => (
          <select {...control} value={chosen[0]?.name ?? ""} onChange={(event) => choose(event.currentTarget.value)}>
            <option value="">none</option>
            {choices.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        )}
      </Row>
      <Members fields={members} shown={shown} address={address} />
    </>
  );
}

/** A list in place of one such object, as a body of several shapes has. */
function SeveralField({ field, address }: FieldProps) {
  const { value } = shared(valuesAt(address));
  if (!isList(value)) return <TextField field={field} address={address} />;
  const remove = (index: number) => editAt(address, () => (value.length > 1 ? value.toSpliced(index, 1) : undefined));
  return (
    <>
      <Notes notes={notesAt(address, [...value.keys()].map(String))} />
      {value.map((_, index) => (
        <fieldset key={`${index} of ${value.length}`} class="group">
          <legend>{`${labelOf(field.name)} ${index + 1}`}</legend>
          <OneOfField field={field} address={inside(address, index)} onNone={() => remove(index)} />
        </fieldset>
      ))}
    </>
  );
}

function ObjectField({ field, address, isPlain }: FieldProps) {
  if (["shape", "orientation"].includes(field.name))
    return valuesAt(address).some(isList) ? (
      <SeveralField field={field} address={address} />
    ) : (
      <OneOfField field={field} address={address} />
    );
  return (
    <fieldset class="group">
      <legend>{labelOf(field.name)}</legend>
      <Members fields={field.members} address={address} isPlain={isPlain} />
    </fieldset>
  );
}

/** A generator's link: a part without its ends. */
function LinkField({ field, address }: FieldProps) {
  const type = { ...field, name: "type", kind: "choice", default: typedLink().type } as const;
  const chosen = valueAt(inside(address, "type")) ?? type.default;
  const declared = fieldsIn(declarationOf(chosen)?.fields ?? [], dimensionCount());
  const fields = [type, ...declared.filter(({ kind }) => !kind.startsWith("attachment"))];
  const first = fields.filter(
    (member) => member === type || (primaryFields.has(member.name) && member.name !== "rest_length"),
  );
  const rest = fields.filter((member) => !first.includes(member));
  return (
    <fieldset class="group">
      <legend>{labelOf(field.name)}</legend>
      <Members fields={fields} shown={first} address={address} />
      <Fold title="More of the link" notes={rest.flatMap(({ name }) => notesAt(inside(address, name)))}>
        <Fields fields={fields} shown={rest} address={address} />
      </Fold>
    </fieldset>
  );
}

/** The kinds that are not here are typed as text or JSON. The scene's own lists and maps have their own sections. */
const controls: Partial<Record<FieldDeclaration["kind"], FunctionComponent<FieldProps>>> = {
  number: NumberField,
  integer: NumberField,
  flag: FlagField,
  choice: ChoiceField,
  vector: VectorField,
  numbers: NumbersField,
  spacing: NumbersField,
  points: NumbersField,
  names: NamesField,
  node: AttachmentField,
  attachment: AttachmentField,
  attachments: AttachmentsField,
  color: ColorField,
  object: ObjectField,
  link: LinkField,
};
