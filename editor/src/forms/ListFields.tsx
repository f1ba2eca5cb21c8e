// Fields that hold several values: vectors, points, names and attachments.

import { Plus, X } from "lucide-preact";
import { scene, sketch } from "../document/store";
import type { Attachment } from "../engine/picture";
import { pointOf } from "../model/geometry";
import { isRim, nodeNameOf } from "../model/nodes";
import type { Json } from "../model/scene";
import { isList, isObject } from "../model/scene";
import { hasHub, isPointMass } from "../model/traits";
import { formatUnit } from "../plot";
import { IconButton } from "../ui";
import { type Address, editAt, inside, setAt, shared, type Value, valueAt, valuesAt } from "./address";
import type { FieldProps } from "./Field";
import { defaultText, helpOf, Outcome, unitOf } from "./NumberField";
import { axisNames, nodeNames, outputNames } from "./names";
import { notesAt } from "./notes";
import { dimensionCount, shownText, typedValue } from "./quantity";
import { type Control, labelOf, Row, TextBox } from "./Row";

const listOf = (value: Value): readonly Json[] => (isList(value) ? value : []);
const unlessEmpty = (list: readonly Json[]): Value => (list.length > 0 ? list : undefined);

interface ComponentsProps {
  label: string;
  control?: Control;
  /** One for each selected part. */
  vectors: Value[];
  onEdit(edit: (old: Value) => Value): void;
}

/** A box for each axis. Several parts keep their own values along the axes that are not edited. */
function Components({ label, control, vectors, onEdit }: ComponentsProps) {
  const axes = axisNames();
  const commit = (axis: number, text: string) =>
    onEdit((old) => {
      const next = axes.map((_, other) => (other === axis ? typedValue(text) : listOf(old)[other]) ?? 0);
      return text.trim() === "" && next.every((component) => component === 0) ? undefined : next;
    });
  const isLong = vectors.some((vector) => listOf(vector).some((component) => shownText(component).length > 12));
  return (
    <div class={`components ${isLong ? "long" : ""}`}>
      {axes.map((name, axis) => {
        const { value, isMixed } = shared(vectors.map((vector) => listOf(vector)[axis]));
        return (
          <span key={name} class="with-axis">
            <span aria-hidden="true">{name}</span>
            <TextBox
              {...control}
              id={axis === 0 ? control?.id : undefined}
              aria-label={`${label} ${name}`}
              text={shownText(value)}
              placeholder={isMixed ? "mixed" : "–"}
              onCommit={(text) => commit(axis, text)}
            />
          </span>
        );
      })}
    </div>
  );
}

const withUnit = ({ field }: FieldProps): string =>
  labelOf(field.name) + (unitOf(field) ? ` (${formatUnit(unitOf(field))})` : "");

export function VectorField(props: FieldProps) {
  const { field, address } = props;
  const vectors = valuesAt(address);
  const notes = notesAt(address);
  const isUnset = vectors.every((vector) => vector === undefined) && field.defaultNote !== "";
  const below = notes.length === 0 && <Outcome values={listOf(shared(vectors).value)} field={field} />;
  const label = withUnit(props) + (isUnset ? ` · ${defaultText(field)}` : "");
  return (
    <Row label={label} help={helpOf(field)} notes={notes} isWide below={below}>
      {(control) => (
        <Components
          label={labelOf(field.name)}
          control={control}
          vectors={vectors}
          onEdit={(edit) => editAt(address, edit)}
        />
      )}
    </Row>
  );
}

/** The plainest separator that it has, so that a decimal comma is not taken for one. */
function separatorIn(text: string, isPair: boolean): RegExp {
  if (/[;\t]/.test(text)) return /^[;\t]/;
  const isOneNumber = !isPair && text.split(",").length === 2;
  return isOneNumber || /,\s/.test(text) ? /^,\s/ : /^,/;
}

/** Splits at the separators that are not inside an expression's brackets. */
function typedList(text: string, isPair = false): Json[] {
  const separator = separatorIn(text, isPair);
  const cells = [""];
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    depth += Number(text[at] === "(") - Number(text[at] === ")");
    if (depth === 0 && separator.test(text.slice(at, at + 2))) cells.push("");
    else cells[cells.length - 1] += text[at];
  }
  const isSpaced =
    cells.length === 1 &&
    text
      .trim()
      .split(/ +/)
      .every((cell) => typeof typedValue(cell) === "number");
  return (isSpaced ? text.split(" ") : cells).flatMap((cell) => typedValue(cell) ?? []);
}

const listText = (value: Value): string => (isList(value) ? value.map(shownText).join(", ") : shownText(value));

/** Numbers with commas between them; or points, one to a line. */
export function NumbersField(props: FieldProps) {
  const { field, address } = props;
  const { value, isMixed } = shared(valuesAt(address));
  const isPoints = field.kind === "points";
  const commit = (text: string) => {
    const list = isPoints
      ? text
          .split("\n")
          .map((line) => typedList(line, true))
          .filter(({ length }) => length > 0)
      : typedList(text);
    setAt(address, field.kind === "spacing" && list.length === 1 ? list[0] : unlessEmpty(list));
  };
  return (
    <Row label={withUnit(props)} help={helpOf(field)} notes={notesAt(address)} isWide={isPoints}>
      {(control) => (
        <TextBox
          {...control}
          rows={isPoints ? Math.min(6, Math.max(2, listOf(value).length)) : undefined}
          text={isPoints && isList(value) ? value.map(listText).join("\n") : listText(value)}
          placeholder={isMixed ? "mixed" : isPoints ? "x, y on each line" : defaultText(field)}
          onCommit={commit}
        />
      )}
    </Row>
  );
}

export function NamesField({ field, address }: FieldProps) {
  const { value, isMixed } = shared(valuesAt(address));
  const offers: Record<string, () => string[]> = {
    record: outputNames,
    lock: () => [...axisNames(), dimensionCount() === 3 ? "orientation" : "angle"],
  };
  const isExpression = (text: string) => field.name === "record" && /[-+*/^(<>]/.test(text);
  const namesIn = (text: string) => (isExpression(text) ? [text.trim()] : text.split(/[\s,]+/).filter(Boolean));
  const add = (text: string) => editAt(address, (old) => unlessEmpty([...new Set([...listOf(old), ...namesIn(text)])]));
  return (
    <Row label={labelOf(field.name)} help={helpOf(field)} notes={notesAt(address)} isWide>
      {(control) => (
        <div class="chips">
          {listOf(value).map((name, index) => (
            <span key={shownText(name)} class="chip">
              {shownText(name)}
              <IconButton
                icon={X}
                class="small"
                label={`Remove ${shownText(name)}`}
                onClick={() => editAt(address, (old) => unlessEmpty(listOf(old).toSpliced(index, 1)))}
              />
            </span>
          ))}
          <TextBox
            {...control}
            text=""
            placeholder={isMixed ? "mixed" : "add…"}
            suggestions={offers[field.name] ?? nodeNames}
            onCommit={add}
          />
        </div>
      )}
    </Row>
  );
}

/** Where an attachment is as drawn, so that making it a fixed point moves nothing. */
function drawnPoint({ parts = [], path }: Address): number[] {
  const fields: unknown = sketch.peek().layout.parts[parts[0]]?.fields;
  const found = path.reduce((holder, step) => (holder as Record<string, unknown> | undefined)?.[step], fields);
  const point = found ? pointOf(sketch.peek(), found as Attachment) : axisNames().map(() => 0);
  return point.map((value) => Number(value.toPrecision(12)));
}

interface AttachmentProps extends FieldProps {
  label: string;
  control?: Control;
}

/** Whether a link runs through a wheel's centre or round its rim. */
function Wrap({ address, label }: { address: Address; label: string }) {
  const value = valueAt(address);
  const round = nodeNameOf(value);
  const isWheel = scene.value.parts.some(({ id, type }) => id === round && hasHub(type));
  if (round === undefined || dimensionCount() !== 2 || !(isWheel || isRim(value))) return null;
  const ways = ["through its centre", "round it, anticlockwise", "round it, clockwise"];
  const choose = (way: number) => setAt(address, way === 0 ? round : { round, clockwise: way === 2 });
  return (
    <select
      aria-label={`Way of ${label}`}
      value={ways[!isRim(value) ? 0 : value.clockwise ? 2 : 1]}
      onChange={(event) => choose(event.currentTarget.selectedIndex)}
    >
      {ways.map((way) => (
        <option key={way}>{way}</option>
      ))}
    </select>
  );
}

/** A node's name and a point on it; without a name, a point fixed in the world. */
function AttachmentBoxes({ field, address, label, control }: AttachmentProps) {
  const values = valuesAt(address);
  const nodeOf = (value: Value) => (isObject(value) ? (value.node ?? value.round) : isList(value) ? undefined : value);
  const offsetOf = (value: Value) => (isObject(value) ? value.at : isList(value) ? value : undefined);
  const { value: node, isMixed } = shared(values.map(nodeOf));
  const isFixed = values.every(isList);
  const turns =
    [2, 3].includes(dimensionCount()) &&
    scene.value.parts.some(({ id, type }) => id === node && id && !isPointMass(type));
  const commit = (text: string) => {
    const name = text.trim();
    const isNeeded = field.required || field.kind === "attachments";
    if (name === "") setAt(address, isNeeded ? drawnPoint(address) : undefined);
    else editAt(address, (old) => (isObject(old) ? { ...old, [isRim(old) ? "round" : "node"]: name } : name));
  };
  const editOffset = (edit: (old: Value) => Value) =>
    editAt(address, (old) => {
      const at = edit(offsetOf(old));
      if (isList(old)) return at ?? old.map(() => 0);
      return at === undefined ? nodeOf(old) : { node: nodeOf(old), at };
    });
  return (
    <div class="attachment">
      <TextBox
        {...(control ?? { "aria-label": label })}
        text={shownText(node)}
        placeholder={isMixed ? "mixed" : isFixed ? "a fixed point" : defaultText(field)}
        suggestions={nodeNames}
        onCommit={commit}
      />
      {field.members.some(({ name }) => name === "round") && <Wrap address={address} label={label} />}
      {field.kind !== "node" && !isMixed && !values.some(isRim) && (turns || values.some(offsetOf)) && (
        <Components label={`${label} at`} vectors={values.map(offsetOf)} onEdit={editOffset} />
      )}
    </div>
  );
}

export function AttachmentField(props: FieldProps) {
  const label = labelOf(props.field.name);
  return (
    <Row label={label} help={helpOf(props.field)} notes={notesAt(props.address)}>
      {(control) => <AttachmentBoxes {...props} label={label} control={control} />}
    </Row>
  );
}

export function AttachmentsField({ field, address }: FieldProps) {
  const label = labelOf(field.name);
  const start = { ...address, path: ["a"] };
  return (
    <Row label={label} help={helpOf(field)} notes={notesAt(address)}>
      {({ id }) => (
        <div class="attachment">
          {listOf(valueAt(address)).map((_, index) => (
            <div key={index} class="removable">
              <AttachmentBoxes field={field} address={inside(address, index)} label={`${label} ${index + 1}`} />
              <IconButton
                icon={X}
                class="small"
                label={`Remove ${label} ${index + 1}`}
                onClick={() => editAt(address, (old) => unlessEmpty(listOf(old).toSpliced(index, 1)))}
              />
            </div>
          ))}
          <button
            id={id}
            type="button"
            class="button"
            aria-label={`Add a point to ${label.toLowerCase()}`}
            onClick={() => editAt(address, (old) => [...listOf(old), drawnPoint(start)])}
          >
            <Plus size={16} /> Add a point
          </button>
        </div>
      )}
    </Row>
  );
}
