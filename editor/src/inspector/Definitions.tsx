// The scene's named things: parameters, tables, signals, states and changes.

import { FileUp, Plus, Settings2, SlidersHorizontal, Trash2, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { isUsed, renameDefinition } from "../document/references";
import { change, scene } from "../document/store";
import { membersOf } from "../files/json";
import { freeName } from "../files/paths";
import { type Address, editAt, inside, parameterAddress, setAt, valueAt, withEdit } from "../forms/address";
import { type FieldProps, Fields, Members, namesOf, UnknownFields } from "../forms/Field";
import { NameBox } from "../forms/NameBox";
import { Outcome, rangeAbout } from "../forms/NumberField";
import { changeName, notesAt, notesOnUses } from "../forms/notes";
import { quantityOf, shownText, typedValue, writtenUnit } from "../forms/quantity";
import { Notes, Row, TextBox } from "../forms/Row";
import { parameterScale, Slider, slideAt } from "../forms/Slider";
import { sourceKeys, TableSource } from "../forms/TableFields";
import type { Json } from "../model/scene";
import { isList, isObject } from "../model/scene";
import { chooseFiles, openFiles } from "../storage/open";
import { Button, IconButton, notify } from "../ui";

type Kind = "parameter" | "table" | "signal" | "state";

function add(address: Address, stem: string, entry: Json): string {
  const name = freeName(scene.peek(), stem);
  setAt(inside(address, name), entry);
  return name;
}

function DefinitionName({ kind, name, onRenamed }: { kind: Kind; name: string; onRenamed?(name: string): void }) {
  const rename = (next: string) => {
    if (freeName(scene.peek(), next) !== next)
      return "Use letters, digits and _, a letter first, and a name that is not in use.";
    onRenamed?.(next);
    change(renameDefinition(scene.peek(), `${kind}s`, name, next));
  };
  return <NameBox name={name} help="Expressions that use it follow a new name." onRename={rename} />;
}

function remove(kind: Kind, name: string): void {
  const without = withEdit(scene.peek(), { path: [`${kind}s`, name] }, () => undefined);
  if (isUsed(without, kind === "table" ? kind : "parameter", name))
    notify(`The ${kind} ${name} was still in use. Undo brings it back.`, "warning");
  change(without);
}

function Card({ title, onRemove, children }: { title: string; onRemove(): void; children: ComponentChildren }) {
  return (
    <fieldset class="card">
      <legend>{title}</legend>
      <IconButton icon={Trash2} class="small card-corner" label={`Remove ${title}`} onClick={onRemove} />
      {children}
    </fieldset>
  );
}

interface ParameterProps extends FieldProps {
  name: string;
  isOpen: boolean;
  onOpen(name?: string): void;
}

function Parameter({ field, address, name, isOpen, onOpen }: ParameterProps) {
  const valueAddress = parameterAddress(name);
  const written = valueAt(valueAddress);
  const value = quantityOf(written);
  const scale = parameterScale(name);
  const hasRange = isObject(valueAt(address));
  const [valueField, ...rangeFields] = field.members;
  const canSlide = scale && value !== undefined && (typeof written === "number" || writtenUnit(written));
  const commit = (text: string) => {
    const typed = typedValue(text);
    if (typed === undefined) notify(`A parameter needs a value, so ${name} keeps its own. Its settings can remove it.`);
    else setAt(valueAddress, typed);
  };
  const below = (
    <>
      {!writtenUnit(written) && <Outcome values={[written]} field={valueField} />}
      {canSlide && (
        <div class="row-slider">
          <Slider
            label={`Slide ${name}`}
            value={value}
            scale={scale}
            onSlide={(...slid) => slideAt(valueAddress, ...slid)}
          />
        </div>
      )}
    </>
  );
  return (
    <>
      <Row
        label={name}
        help={valueField.help}
        notes={[...notesAt(address, isOpen ? namesOf(rangeFields) : []), ...notesOnUses(name)]}
        below={below}
      >
        {(control) => (
          <>
            <TextBox {...control} text={shownText(written)} onCommit={commit} />
            <IconButton
              icon={Settings2}
              class="small"
              label={`Settings of ${name}`}
              expanded={isOpen}
              onClick={() => onOpen(isOpen ? undefined : name)}
            />
          </>
        )}
      </Row>
      {isOpen && (
        <Card title={name} onRemove={() => remove("parameter", name)}>
          <DefinitionName kind="parameter" name={name} onRenamed={onOpen} />
          {hasRange ? (
            <Fields fields={field.members} shown={rangeFields} address={address} isPlain />
          ) : (
            <Button
              icon={SlidersHorizontal}
              onClick={() =>
                setAt(address, { value: written, ...rangeAbout(Number.isFinite(value) ? (value ?? 1) : 1) })
              }
            >
              Give it a slider or key
            </Button>
          )}
        </Card>
      )}
    </>
  );
}

export function Parameters({ field, address }: FieldProps) {
  const [opened, open] = useState<string | undefined>(undefined);
  const names = membersOf(valueAt(address)).map(([name]) => name);
  return (
    <>
      <Notes notes={notesAt(address, names)} />
      {names.map((name, index) => (
        <Parameter
          key={index}
          field={field}
          address={inside(address, name)}
          name={name}
          isOpen={name === opened}
          onOpen={open}
        />
      ))}
      <div class="actions">
        <Button icon={Plus} onClick={() => open(add(address, "p", { value: 1, min: 0, max: 10 }))}>
          Add a parameter
        </Button>
      </div>
    </>
  );
}

export function Tables({ field, address }: FieldProps) {
  const tables = membersOf(valueAt(address));
  const rest = field.members.filter(({ name }) => !sourceKeys.includes(name));
  const ramp = [0, 1].map((value) => [value, value]);
  return (
    <>
      <Notes
        notes={notesAt(
          address,
          tables.map(([name]) => name),
        )}
      />
      {tables.map(([name], index) => {
        const own = inside(address, name);
        return (
          <Card key={index} title={name} onRemove={() => remove("table", name)}>
            <DefinitionName kind="table" name={name} />
            <UnknownFields address={own} known={namesOf(field.members)} />
            <TableSource name={name} fields={field.members} address={own} />
            <Fields fields={field.members} shown={rest} address={own} />
          </Card>
        );
      })}
      {tables.length === 0 && (
        <p class="summary">
          Drop a CSV, a ground motion or a motor's file on the page, and call it by name in any expression.
        </p>
      )}
      <div class="actions">
        <Button icon={FileUp} onClick={() => chooseFiles(openFiles)}>
          From a file
        </Button>
        <Button icon={Plus} onClick={() => add(address, "curve", { points: ramp })}>
          From points
        </Button>
      </div>
    </>
  );
}

/** The scene's signals, or its states, which have members. */
export function Signals({ field, address }: FieldProps) {
  const kind = field.members.length > 0 ? "state" : "signal";
  const entries = membersOf(valueAt(address));
  const names = entries.map(([name]) => name);
  return (
    <>
      <Notes notes={notesAt(address, names)} />
      {entries.map(([name, value], index) => {
        const own = inside(address, name);
        return (
          <Card key={index} title={name} onRemove={() => remove(kind, name)}>
            <DefinitionName kind={kind} name={name} />
            {kind === "state" ? (
              <Members fields={field.members} address={own} isPlain />
            ) : (
              <Row label="Is" help={field.help} notes={notesAt(own)} isWide>
                {(control) => (
                  <TextBox
                    {...control}
                    text={shownText(value)}
                    onCommit={(text) => setAt(own, typedValue(text) ?? 0)}
                  />
                )}
              </Row>
            )}
          </Card>
        );
      })}
      {entries.length === 0 && <p class="summary">{field.help.replaceAll("`", "")}</p>}
      <div class="actions">
        <Button icon={Plus} onClick={() => add(address, kind, kind === "state" ? { start: 0, rate: 0 } : 0)}>
          Add a {kind}
        </Button>
      </div>
    </>
  );
}

/** The parameters that a change sets. */
function Assignments({ field, address }: FieldProps) {
  const entries = membersOf(valueAt(address));
  const names = entries.map(([name]) => name);
  const others = membersOf(scene.value.parameters).filter(([name]) => !names.includes(name));
  return (
    <>
      <Notes notes={notesAt(address, names)} />
      {entries.map(([name, value]) => (
        <Row key={name} label={`Set ${name}`} help={field.help} notes={notesAt(inside(address, name))}>
          {(control) => (
            <>
              <TextBox
                {...control}
                text={shownText(value)}
                onCommit={(text) => setAt(inside(address, name), typedValue(text))}
              />
              <IconButton
                icon={X}
                class="small"
                label={`Do not set ${name}`}
                onClick={() => setAt(inside(address, name), undefined)}
              />
            </>
          )}
        </Row>
      ))}
      {others.length > 0 && (
        <Row label="Set" help={field.help}>
          {(control) => (
            <select
              {...control}
              value=""
              onChange={({ currentTarget: { value } }) =>
                setAt(inside(address, value), valueAt(parameterAddress(value)))
              }
            >
              <option value="">a parameter…</option>
              {others.map(([name]) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          )}
        </Row>
      )}
    </>
  );
}

export function Changes({ field, address }: FieldProps) {
  const written = valueAt(address);
  const changes = isList(written) ? written : [];
  const maps = field.members.filter(({ kind }) => kind === "map");
  const plain = field.members.filter(({ kind }) => kind !== "map");
  const drop = (index: number) => setAt(address, changes.length > 1 ? changes.toSpliced(index, 1) : undefined);
  return (
    <>
      <Notes notes={notesAt(address, Object.keys(changes))} />
      {changes.map((entry, index) => (
        <Card key={index} title={changeName(entry, index)} onRemove={() => drop(index)}>
          <Members fields={field.members} shown={plain} address={inside(address, index)} isPlain />
          {maps.map((map) => (
            <Assignments key={map.name} field={map} address={inside(address, index, map.name)} />
          ))}
        </Card>
      ))}
      {changes.length === 0 && (
        <p class="summary">A change sets parameters, at a time or when a condition comes true.</p>
      )}
      <div class="actions">
        <Button icon={Plus} onClick={() => editAt(address, () => [...changes, { at: 1 }])}>
          Add a change
        </Button>
      </div>
    </>
  );
}
