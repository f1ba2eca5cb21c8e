import { signal, useSignal } from "@preact/signals";
import { Copy, Trash2 } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { Button, Dialog, IconButton, notify } from "../ui";
import { runCommand } from "../ui/commands";
import { autosave, currentSlot, isStorageFull, reopen } from "./autosave";
import { ImportNotes } from "./ImportNotes";
import "./storage.css";
import { deleteSavedWork, listSavedWork, type Summary } from "./saved-work";
import { openInTabs } from "./tabs";
import { UnfinishedJson } from "./UnfinishedJson";

export const sharedAddress = signal<string | undefined>(undefined);
export const isRecentOpen = signal(false);
export const isDropping = signal(false);

/** Longer links are cut by many chat and mail programs. */
const safeLength = 8000;

function Share({ address }: { address: string }) {
  const status = useSignal("");
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(address);
      status.value = "Copied.";
    } catch {
      status.value = "The browser would not copy it. Select the link and copy it yourself.";
    }
  };
  return (
    <Dialog title="Share" class="share" onClose={() => (sharedAddress.value = undefined)}>
      <p>The link holds the whole scene and its files. Nothing is uploaded.</p>
      <div class="share-link">
        <input readOnly aria-label="Link" value={address} onFocus={(event) => event.currentTarget.select()} />
        <Button kind="primary" icon={Copy} onClick={copy}>
          Copy link
        </Button>
      </div>
      <p role="status">{status}</p>
      {address.startsWith("file:") && (
        <p>This editor is a file on your computer. Others open the link by pasting it onto their own editor's page.</p>
      )}
      {address.length > safeLength && (
        <p>It has {address.length.toLocaleString("en")} characters, which some programs cut short. A file is safer.</p>
      )}
    </Dialog>
  );
}

function Recent() {
  const summaries = useSignal<Summary[] | undefined>(undefined);
  const inUse = useSignal<ReadonlySet<string> | undefined>(undefined);
  const pendingDelete = useSignal("");
  const close = () => (isRecentOpen.value = false);
  const refresh = async () => {
    await autosave();
    inUse.value = await openInTabs();
    summaries.value = (await listSavedWork().catch(() => [])).filter(({ parts, isEdited }) => isEdited || parts > 1);
  };
  useEffect(() => void refresh(), []);
  const choose = async (summary: Summary) => {
    close();
    if (summary.id !== currentSlot() && !(await reopen(summary))) notify("That work is no longer stored.", "error");
  };
  return (
    <Dialog title="Recent work" onClose={close}>
      {summaries.value?.length === 0 && <p>Nothing is stored in this browser yet.</p>}
      <ul class="recent">
        {summaries.value?.map((summary) => (
          <li key={summary.id}>
            <button type="button" class="recent-work" onClick={() => choose(summary)}>
              {summary.picture ? <img src={summary.picture} alt="" /> : <i />}
              <b>{summary.title}</b>
              <span>
                {summary.parts} {summary.parts === 1 ? "part" : "parts"} · {summary.isEdited ? "edited" : "opened"}{" "}
                {new Date(summary.time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}
              </span>
            </button>
            {summary.id === currentSlot() ? (
              <span>open now</span>
            ) : inUse.value?.has(summary.id) ? (
              <span>open in another tab</span>
            ) : summary.id === pendingDelete.value ? (
              <Button kind="danger" onClick={() => deleteSavedWork([summary.id]).then(refresh, refresh)}>
                Delete for good
              </Button>
            ) : (
              <IconButton
                icon={Trash2}
                label={`Delete ${summary.title}`}
                onClick={() => (pendingDelete.value = summary.id)}
              />
            )}
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

function StorageFull() {
  const close = () => (isStorageFull.value = false);
  const choose = (command: string) => () => {
    close();
    runCommand(command);
  };
  return (
    <Dialog title="The browser's storage is full" class="question" onClose={close}>
      <p>This work is not autosaved. Save it as a file, or make room by deleting work that you can spare.</p>
      <footer>
        <Button onClick={choose("recent")}>Choose what to delete</Button>
        <Button kind="primary" onClick={choose("save")}>
          Save as a file
        </Button>
      </footer>
    </Dialog>
  );
}

export function StorageDialogs() {
  return (
    <>
      {sharedAddress.value && <Share address={sharedAddress.value} />}
      {isRecentOpen.value && <Recent />}
      {isStorageFull.value && <StorageFull />}
      <UnfinishedJson />
      <ImportNotes />
      {isDropping.value && (
        <div class="drop-zone">
          <span class="panel">Drop a scene, a table, a mesh, or a JBeam or URDF file</span>
        </div>
      )}
    </>
  );
}
