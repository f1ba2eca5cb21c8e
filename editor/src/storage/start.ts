import { effect } from "@preact/signals";
import { FileArchive, FilePlus, FolderOpen, History, Link, Save } from "lucide-preact";
import { open, type Work, work } from "../document/store";
import { filesFromBase64 } from "../files/bytes";
import { pathsOf, usedFiles } from "../files/paths";
import { archiveOf, fileTextOf, type SavedFile, savedFileOf } from "../files/save";
import { linkMark, writeLink } from "../files/share-link";
import { emptyScene } from "../model/scene";
import { download, isTextField, notify } from "../ui";
import { registerCommands } from "../ui/commands";
import { pageData } from "../ui/page-data";
import { autosave, markSaved, resumeLatest, resumeTab, startAutosave, titleOf } from "./autosave";
import { isDropping, isRecentOpen, sharedAddress } from "./Dialogs";
import { draft } from "./json-draft";
import { chooseFiles, openFiles, openLink, openText } from "./open";
import { fingerprint, markStarting, recall, remember, wasReloaded } from "./session";
import { afterTyping } from "./UnfinishedJson";

/** What `hooke edit SCENE` puts into the page. */
interface Given {
  name: string;
  text: string;
  files: Record<string, string>;
}

function save(fileOf: (work: Work) => SavedFile): void {
  const now = work.peek();
  const { name, blob, needs } = fileOf(now);
  download(name, blob);
  markSaved(now);
  if (needs.length > 0) notify(`${name} reads ${needs.join(", ")}, relative to its own folder. Keep them together.`);
}

async function share(): Promise<void> {
  const now = work.peek();
  try {
    const text = fileTextOf(now);
    const fragment = await writeLink({ text, files: usedFiles(now), name: now.fileName, lesson: now.lesson });
    sharedAddress.value = location.href.split("#")[0] + fragment;
  } catch (error) {
    notify(`Could not make a link: ${(error as Error).message}`, "error");
  }
}

async function followAddress(): Promise<void> {
  if (!location.hash.startsWith(linkMark)) return;
  await openLink(location.hash);
  // Left in the address, the link would replace the edits at the next reload.
  history.replaceState(null, "", location.href.split("#")[0]);
  void autosave();
}

function listen(): void {
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") === true;
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    isDropping.value = true;
  });
  addEventListener("dragleave", (event) => {
    if (event.relatedTarget === null) isDropping.value = false;
  });
  addEventListener("drop", (event) => {
    isDropping.value = false;
    if (!hasFiles(event)) return;
    event.preventDefault();
    void openFiles([...(event.dataTransfer?.files ?? [])]);
  });
  const pasteLink = (event: ClipboardEvent) => {
    const text = event.clipboardData?.getData("text").trim() ?? "";
    if (isTextField(event.target) || !text.split(/\s/, 1)[0].includes(linkMark)) return;
    event.stopImmediatePropagation();
    void openLink(text);
  };
  addEventListener("paste", pasteLink, { capture: true });
  addEventListener("hashchange", followAddress);
  // Unfinished JSON survives a reload, but not the tab.
  addEventListener("beforeunload", (event) => draft.peek() && event.preventDefault());
}

/** Opens what the page should start with, and keeps the work from then on. */
export async function startStorage(): Promise<void> {
  const given = pageData<Given>();
  const didFail = markStarting(true);
  addEventListener("pagehide", () => markStarting(false));
  const isResumed = !didFail && (await resumeTab());
  if (didFail)
    notify(
      "The editor did not finish opening last time, so it starts afresh. Your work is under Recent work.",
      "warning",
    );
  else if (!isResumed) await resumeLatest();
  startAutosave();
  const mark = given && fingerprint(JSON.stringify(given));
  // Another `hooke edit` may have written over this page since, with a scene that is meant for another tab.
  const isForAnother = isResumed && wasReloaded() && (recall("givenName") ?? given?.name) !== given?.name;
  if (!isForAnother) remember("givenName", given?.name ?? "");
  if (given && !isForAnother && !(isResumed && recall("given") === mark)) {
    if (openText(given.text, given.name, filesFromBase64(given.files))) remember("given", mark);
  }
  await followAddress();
  // The first drawing comes before this timer.
  setTimeout(() => markStarting(false), 100);
  listen();
  effect(() => {
    const title = titleOf(work.value);
    document.title = title === "Untitled" ? "Hooke" : `${title} – Hooke`;
  });

  const group = "file";
  registerCommands([
    { id: "new", label: "New", group, icon: FilePlus, run: () => open({ scene: emptyScene, files: {} }) },
    { id: "open", label: "Open…", group, icon: FolderOpen, keys: ["mod+o"], run: () => chooseFiles(openFiles) },
    { id: "recent", label: "Recent work…", group, icon: History, run: () => (isRecentOpen.value = true) },
    {
      id: "save",
      label: "Save",
      group,
      icon: Save,
      keys: ["mod+s"],
      run: () => afterTyping("Save", () => save(savedFileOf)),
    },
    {
      id: "save-archive",
      label: "Save with its files (zip)",
      group,
      icon: FileArchive,
      enabled: () => pathsOf(work.value.scene).length > 0,
      run: () => afterTyping("Save", () => save(archiveOf)),
    },
    { id: "share", label: "Share a link…", group, icon: Link, run: () => afterTyping("Share", share) },
  ]);
}
