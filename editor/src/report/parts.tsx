// The pieces that every kind of report is made of.
import { Download } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { formatNumber, formatUnit } from "../plot";
import { Button, download } from "../ui";
import type { Named } from "./data";

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const withUnit = ({ name, unit }: Named): string => (unit ? `${name} (${formatUnit(unit)})` : name);

/** Items with the same key, in order of first appearance, and at most so many together. */
export function grouped<Item>(items: readonly Item[], keyOf: (item: Item) => string, most = 6): Item[][] {
  const groups: Item[][] = [];
  for (const item of items) {
    const group = groups.find((known) => known.length < most && keyOf(known[0]) === keyOf(item));
    if (group) group.push(item);
    else groups.push([item]);
  }
  return groups;
}

interface CardProps {
  title: string;
  /** Controls, beside the title. */
  tools?: ComponentChildren;
  caption?: string;
  children: ComponentChildren;
}

export function Card({ title, tools, caption, children }: CardProps) {
  return (
    <section class="card panel" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {tools}
      </header>
      {children}
      {caption && <p class="caption">{caption}</p>}
    </section>
  );
}

interface ChoiceProps {
  label: string;
  choices: readonly string[];
  chosen: number;
  onChoose(index: number): void;
}

/** It is left out where there is nothing to choose between. */
export function Choice({ label, choices, chosen, onChoose }: ChoiceProps) {
  if (choices.length < 2) return null;
  return (
    <label class="choice">
      {label}
      <select value={chosen} onChange={(event) => onChoose(Number(event.currentTarget.value))}>
        {choices.map((choice, index) => (
          <option key={index} value={index}>
            {choice}
          </option>
        ))}
      </select>
    </label>
  );
}

/** A choice among the powers of ten up to `most`. */
export function Magnify({ gain, most, onChoose }: { gain: number; most: number; onChoose(gain: number): void }) {
  const choices = Array.from(
    { length: Math.round(Math.log10(most)) + 1 },
    (_, power) => `×${formatNumber(10 ** power)}`,
  );
  const chosen = Math.round(Math.log10(gain));
  return (
    <Choice label="Magnify motion" choices={choices} chosen={chosen} onChoose={(power) => onChoose(10 ** power)} />
  );
}

export function Save({ name, text, children }: { name: string; text(): string; children: ComponentChildren }) {
  return (
    <Button kind="quiet" icon={Download} onClick={() => download(name, new Blob([text()]))}>
      {children}
    </Button>
  );
}

interface TableProps {
  /** A leading "<" sets a column's text flush left. */
  heads: readonly string[];
  count: number;
  row(index: number): ComponentChildren[];
  /** How many rows show at first. */
  first?: number;
  chosen?: number;
  /** For long texts. */
  isWide?: boolean;
}

/** Numbers are shown to six digits. */
export function Table({ heads, count, row, first = 15, chosen, isWide }: TableProps) {
  const [shown, show] = useState(count <= first + 3 ? count : first);
  const side = (column: number) => (heads[column].startsWith("<") ? "text" : undefined);
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: keys must be able to scroll a wide table */}
      <div class={heads.length > 3 ? "table broad" : "table"} tabIndex={0}>
        <table style={{ maxWidth: isWide ? undefined : `${12 * heads.length}em` }}>
          <thead>
            <tr>
              {heads.map((head, column) => (
                <th key={column} scope="col" class={side(column)}>
                  {head.replace(/^</, "")}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {Array.from({ length: Math.min(shown, count) }, (_, index) => (
              <tr key={index} class={index === chosen ? "chosen" : undefined}>
                {row(index).map((cell, column) => (
                  <td key={column} class={side(column)} data-head={heads[column].replace(/^</, "")}>
                    {typeof cell === "number" ? formatNumber(cell, 6) : cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {shown < count && (
        <p class="caption">
          {shown} of {counted(count, "row")}.{" "}
          <button type="button" class="link more" onClick={() => show(shown + 500)}>
            Show more
          </button>
        </p>
      )}
    </>
  );
}
