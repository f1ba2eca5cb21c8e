import { signal } from "@preact/signals";
import type { Diagnostic, Imported } from "../engine/types";
import { Button, Dialog } from "../ui";
import { runCommand } from "../ui/commands";

interface Import extends Imported {
  /** Opens the same file as one rigid body instead. */
  openRigid?(): void;
  /** Its sliders act only during a run, so it is played at once. */
  plays?: boolean;
}

export const lastImport = signal<Import | undefined>(undefined);

function Notes({ title, notes }: { title: string; notes: Diagnostic[] }) {
  if (notes.length === 0) return null;
  return (
    <section>
      <h3>{title}</h3>
      <ul aria-label={title}>
        {notes.map(({ file, line, message }) => (
          <li key={`${file} ${message}`}>
            {message} {line > 0 && <span>{`${file}, line ${line}`}</span>}
          </li>
        ))}
      </ul>
    </section>
  );
}

export function ImportNotes() {
  const imported = lastImport.value;
  if (!imported) return null;
  const close = () => {
    lastImport.value = undefined;
    if (imported.plays) runCommand("play");
  };
  return (
    <Dialog title="Imported" class="import-notes" onClose={close}>
      <p>
        Nodes: {imported.nodes}. Links: {imported.links}. {imported.leftOut.length === 0 && "Nothing was left out."}
      </p>
      <Notes title="Warnings" notes={imported.warnings} />
      <Notes title="Left out" notes={imported.leftOut} />
      <Notes title="Assumed" notes={imported.assumed} />
      {imported.parts.length > 0 && (
        <details>
          <summary>Parts: {imported.parts.length}</summary>
          <ul aria-label="Parts of the vehicle">
            {imported.parts.map(({ name, slot, depth }, index) => (
              <li key={index} style={{ marginLeft: `${depth}em` }}>
                {name} {slot && <span>in {slot}</span>}
              </li>
            ))}
          </ul>
        </details>
      )}
      <Button kind="primary" onClick={close}>
        Go to the scene
      </Button>
      {imported.openRigid && <Button onClick={imported.openRigid}>Open it as a rigid body instead</Button>}
    </Dialog>
  );
}
