import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { scene, selection, sketch, source } from "../document/store";
import { engine } from "../engine/page-engine";
import { textOf } from "../model/scene";
import { formatUnit } from "../plot";
import { listOutputs, type Output, outputsOf, wordsFor } from "../run/outputs";
import { Dialog } from "../ui";

interface PickerProps {
  title: string;
  /** Offers "t" first. */
  hasTime?: boolean;
  onPick(output: string): void;
  onClose(): void;
}

const maxShown = 120;

/** The selected parts' outputs come first. */
function candidates(hasTime?: boolean): Output[] {
  const { parts, signals, states } = scene.peek();
  const selected = new Set([...selection.peek()].map((index) => parts[index]?.id));
  const all = listOutputs(
    sketch.peek().layout,
    parts.map(({ id }) => id),
  );
  const isSelected = ({ name }: Output) => selected.has(name.slice(0, name.lastIndexOf(".")));
  const time = hasTime ? [{ name: "t", unit: "s" }] : [];
  return [
    ...time,
    ...all.filter(isSelected),
    ...Object.keys({ ...signals, ...states }).map((name) => ({ name, unit: "" })),
    ...all.filter((output) => !isSelected(output)),
  ];
}

/** Whether the scene has no more problems for recording it. */
function isRecordable(expression: string): boolean {
  const text = textOf({ ...scene.peek(), record: [expression] });
  return !engine.sketch({ ...source.peek(), text }).problems.some(({ field }) => field.startsWith("record"));
}

function matching(all: readonly Output[], query: string): Output[] {
  const words = query.toLowerCase().split(/\s+/);
  const { layout } = sketch.peek();
  const typed = outputsOf(query.replace(/\.[^.]*$/, ""), layout);
  // Other words match from their start, or "a" would find every output.
  const isCalled = (name: string, word: string) => word.length > 2 && ` ${wordsFor(name, layout)}`.includes(` ${word}`);
  const found = [...new Map([...typed, ...all].map((output) => [output.name, output])).values()].filter(({ name }) =>
    words.every((word) => (name === "t" ? "time" : name.toLowerCase()).includes(word) || isCalled(name, word)),
  );
  if (found.length === 0 && /[-+*/^(]/.test(query) && isRecordable(query)) return [{ name: query, unit: "" }];
  return found.sort((a, b) => Number(b.name === query) - Number(a.name === query));
}

export function OutputPicker({ title, hasTime, onPick, onClose }: PickerProps) {
  const [query, search] = useState("");
  const field = useRef<HTMLInputElement>(null);
  const all = useMemo(() => candidates(hasTime), [hasTime]);
  const found = matching(all, query.trim());
  useLayoutEffect(() => field.current?.focus(), []);
  const pick = (output: Output | undefined): void => {
    if (output === undefined) return;
    // Closed so, it gives the focus back to where it was.
    field.current?.closest("dialog")?.close();
    onPick(output.name);
    onClose();
  };
  return (
    <Dialog title={title} class="output-picker" onClose={onClose}>
      <input
        ref={field}
        type="search"
        aria-label="Search the outputs"
        placeholder="Search: a part, then height, force, angle… or type a formula"
        autocomplete="off"
        spellcheck={false}
        value={query}
        onInput={({ currentTarget }) => search(currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          pick(found[0]);
        }}
      />
      <ul>
        {found.slice(0, maxShown).map((output) => (
          <li key={output.name}>
            <button type="button" onClick={() => pick(output)}>
              <span>{output.name === "t" ? "time" : output.name}</span> <small>{formatUnit(output.unit)}</small>
            </button>
          </li>
        ))}
      </ul>
      {found.length > maxShown && <p>Type to search {found.length - maxShown} more.</p>}
      {found.length === 0 && <p>Nothing matches. A part has outputs once it has an id.</p>}
    </Dialog>
  );
}
