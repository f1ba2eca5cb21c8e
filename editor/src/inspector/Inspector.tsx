import { computed, signal, useSignalEffect } from "@preact/signals";
import { ChevronDown, ChevronUp } from "lucide-preact";
import { opening, selection, work } from "../document/store";
import { draft, draftRequests } from "../storage/json-draft";
import { newTable } from "../storage/open";
import { IconButton, isNarrow } from "../ui";
import { pressed } from "../ui/Button";
import "../forms/fields.css";
import "./inspector.css";
import "./json.css";
import { notes } from "../forms/notes";
import { help, withCode } from "../forms/Row";
import { JsonView } from "./JsonView";
import { Outline } from "./Outline";
import { PartPanel } from "./PartPanel";
import { ScenePanel } from "./ScenePanel";

const tabs = ["Part", "Scene", "List", "JSON"] as const;
type Tab = (typeof tabs)[number];

/** The tab that the user chose; null if they shut the panel. Undefined leaves it to the selection. */
const chosen = signal<Tab | null | undefined>(undefined);
const hasSelection = computed(() => selection.value.size > 0);
const problemCount = computed(() => notes.value.filter(({ kind }) => kind === "problem").length);
/** A phone has no room to open it unasked, and a lesson has its own controls. */
const opensOnlyOnRequest = computed(() => isNarrow.value || work.value.lesson !== undefined);
const tab = computed(() =>
  chosen.value === undefined && hasSelection.value && !opensOnlyOnRequest.value ? "Part" : chosen.value,
);

function Help() {
  useSignalEffect(() => {
    if (selection.value && tab.value) help.value = "";
  });
  return <p class="field-help">{withCode(help.value || "Values take units (40 kN/m) and expressions (2*pi/T).")}</p>;
}

function useAutomaticTabs(): void {
  useSignalEffect(() => {
    const now = chosen.peek();
    const isSelecting = selection.value.size > 0;
    if (isSelecting ? now === "Scene" : now === "Part" || now === null)
      chosen.value = isSelecting && opensOnlyOnRequest.peek() ? "Part" : undefined;
  });
  useSignalEffect(() => {
    if (opening.value > 0 && chosen.peek() !== "JSON") chosen.value = problemCount.peek() > 0 ? "List" : undefined;
  });
  useSignalEffect(() => {
    if (newTable.value) chosen.value = "Scene";
  });
  useSignalEffect(() => {
    if (draftRequests.value > 0) chosen.value = "JSON";
  });
}

export function Inspector() {
  useAutomaticTabs();
  // A phone has room for a lesson or the inspector.
  if (isNarrow.value && work.value.lesson !== undefined && problemCount.value === 0) return null;
  const shown = tab.value;
  const choose = (next: Tab | null) => (chosen.value = next);
  return (
    <aside class={`inspector panel ${shown === "JSON" ? "broad" : ""}`} aria-label="Inspector">
      <header>
        {tabs.map((name) => (
          <button
            key={name}
            type="button"
            class="tab"
            aria-pressed={name === shown}
            onClick={pressed(() => choose(name))}
          >
            {name}
            {name === "Part" && hasSelection.value && shown !== name && <i class="dot" />}
            {name === "JSON" && draft.value && shown !== name && <i class="dot" />}
            {name === "List" && notes.value.length > 0 && (
              <span class={`badge ${problemCount.value > 0 ? "problem" : "warning"}`}>
                {problemCount.value || notes.value.length}
                <span class="visually-hidden">{problemCount.value > 0 ? " problems" : " warnings"}</span>
              </span>
            )}
          </button>
        ))}
        <IconButton
          icon={Boolean(shown) === isNarrow.value ? ChevronDown : ChevronUp}
          class="small"
          label={shown ? "Fold the inspector" : "Unfold the inspector"}
          onClick={() => choose(shown ? null : hasSelection.value ? "Part" : "Scene")}
        />
      </header>
      {shown === "JSON" && <JsonView />}
      {shown && shown !== "JSON" && (
        <div class="inspector-body" key={`${shown} ${opening.value}`}>
          {shown === "Part" && <PartPanel />}
          {shown === "Scene" && <ScenePanel />}
          {shown === "List" && <Outline onShow={(isPart) => choose(isPart ? "Part" : "Scene")} />}
        </div>
      )}
      {(shown === "Part" || shown === "Scene") && <Help />}
    </aside>
  );
}
