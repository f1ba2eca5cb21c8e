// Whatever comes in: files, links and texts. What is refused gets a message, and leaves the work alone.

import { signal } from "@preact/signals";
import { changeWork, open, type Work, work } from "../document/store";
import { engine } from "../engine/page-engine";
import { EngineError, type Files } from "../engine/types";
import { membersOf, withSetting } from "../files/json";
import {
  asWritten,
  baseName,
  fileAt,
  freeName,
  isMotorFile,
  missingFiles,
  pathsOf,
  sceneOfTable,
  tableFile,
} from "../files/paths";
import { fileText, Refusal, readScene } from "../files/read";
import { readLink } from "../files/share-link";
import { readUpgraded, withFiles } from "../files/upgrade";
import type { JsonObject } from "../model/scene";
import { textOf } from "../model/scene";
import { notify } from "../ui";
import { lastImport } from "./ImportNotes";
import { robotModel, solidModel } from "./models";

interface NamedBytes {
  name: string;
  bytes: Uint8Array;
}

const maxBytes = 128 * 2 ** 20;
const maxImportedParts = 50_000;
const tooBig = `it is over ${maxBytes / 2 ** 20} MiB, which is too much for the browser. Use the command line.`;
const isSceneName = (name: string): boolean => /\.jsonc?(\.txt)?$/i.test(name);
const isTableName = (name: string): boolean => /\.(csv|tsv|txt|dat|prn|lvm|asc|[adv]t2|eng|rse)$/i.test(name);
const isAppearanceName = (name: string): boolean => /\.(mtl|png|jpe?g|tga|bmp)$/i.test(name);

/** The table that a dropped file last became, for the inspector to show. */
export const newTable = signal<{ name: string } | undefined>(undefined);

function refuse(what: string, error: unknown): false {
  const { line = 0, message = String(error) } =
    (error instanceof EngineError && error.problems[0]) || (error as Partial<Refusal>);
  notify(`Could not open ${what}${line > 0 ? `, line ${line}` : ""}: ${message}`, "error");
  return false;
}

function openWork(next: Omit<Work, "opening">): void {
  open(next);
  const missing = missingFiles(next);
  if (missing.length > 0)
    notify(`This scene also needs ${missing.join(", ")}. Drop ${missing[1] ? "them" : "it"} on the page.`, "warning");
}

/** A browser gives a file's name and not its folder, so a path goes by its last part. */
function pathFor({ name }: NamedBytes, paths: readonly string[]): string | undefined {
  const last = (path: string) => baseName(path).normalize().toLowerCase();
  return paths.find((path) => last(path) === last(name));
}

/** Returns whether it opened. */
export function openText(text: string, fileName?: string, files: Files = {}): boolean {
  try {
    const read = readUpgraded(text, files);
    openWork({ ...read, files, fileName, ownPaths: pathsOf(read.scene) });
    return true;
  } catch (error) {
    return refuse(fileName ?? "the scene", error);
  }
}

export async function openLink(address: string): Promise<boolean> {
  try {
    const { text, files, name, lesson } = await readLink(address);
    openWork({ ...readUpgraded(text, files), files, fileName: name, lesson, isFromLink: true });
    return true;
  } catch (error) {
    return refuse("the link", error);
  }
}

function openSceneFile({ name, bytes }: NamedBytes, others: NamedBytes[]): void {
  try {
    const text = fileText(bytes);
    const scene = readScene(text);
    const files = new Map<string, Uint8Array>();
    const unused = others.filter((other) => {
      const path = pathFor(other, missingFiles({ scene, files: Object.fromEntries(files) }));
      if (path !== undefined) files.set(path, other.bytes);
      return path === undefined;
    });
    if (!openText(text, name, Object.fromEntries(files))) return;
    if (unused.length > 0) notify(`${name} does not use ${unused.map((file) => file.name).join(", ")}.`);
  } catch (error) {
    refuse(name, error);
  }
}

/** The table that a file makes, even if the user has yet to give it a unit, a step or a motor. Else throws why not. */
function tableOf({ name: file, bytes }: NamedBytes): JsonObject {
  const files = { [file]: bytes };
  const isReadWith = (keys: JsonObject) => tableFile(sceneOfTable({ file, ...keys }), "alone", files) !== undefined;
  if (isMotorFile(file) || isReadWith(asWritten)) return { file };
  // The first column may hold dates or row numbers without a header; the next two are then the best offer.
  if (isReadWith({ ...asWritten, x: 2, y: 3 })) {
    notify(`The first column of ${file} cannot be used, so the table has the next two. Check that they are right.`);
    return { file, x: 2, y: 3 };
  }
  if (!isReadWith({ ...asWritten, dt: 1 })) engine.readTable({ text: textOf(sceneOfTable({ file })), files }, "alone");
  return { file };
}

/** A file that the scene names takes that place, and any other becomes a new table. */
function addDataFile(file: NamedBytes): void {
  const now = work.peek();
  const path = pathFor(file, missingFiles(now)) ?? pathFor(file, pathsOf(now.scene));
  const files = { ...now.files, [path ?? file.name]: file.bytes };
  if (path !== undefined) {
    changeWork(withFiles(now, files));
    notify(`${fileAt(now.files, path) ? "Replaced" : "Added"} ${path}.`);
    return;
  }
  try {
    if (!isTableName(file.name))
      throw new Refusal(
        "it is not a scene (.json), a table (.csv, .AT2, .ASC, .eng, .rse), a model (.obj, .stl, .jbeam, .urdf) or a file that this scene names.",
      );
    const table = tableOf(file);
    const name = freeName(now.scene, file.name.replace(/\.\w+$/, ""));
    const tables = Object.fromEntries([...membersOf(now.scene.tables), [name, table]]);
    changeWork({ ...now, files, scene: withSetting(now.scene, "tables", tables) });
    newTable.value = { name };
    if (tableFile(work.peek().scene, name, files))
      notify(`Added the table ${name}. Use it in an expression, as ${name}(t).`);
    else
      notify(`Added the table ${name}, which cannot be read yet. Its form under Scene says what it needs.`, "warning");
  } catch (error) {
    refuse(file.name, error);
  }
}

/** Two columns, though headed "a,b" as members' ends are, leave no room for a truss's nodes. */
function isPairOfSeries({ name: file, bytes }: NamedBytes): boolean {
  const table = isTableName(file) && tableFile(sceneOfTable({ file, ...asWritten }), "alone", { [file]: bytes });
  return !!table && table.headers.length === 2;
}

function openSolid({ name, bytes }: NamedBytes): true {
  try {
    const imported = solidModel(name, bytes);
    openWork({ scene: readScene(imported.text), files: { [name]: bytes } });
    lastImport.value = imported;
  } catch (error) {
    refuse(name, error);
  }
  return true;
}

/** Returns whether the files were taken for another tool's model. One that the scene names is its data. */
function openModel(given: NamedBytes[]): boolean {
  const hasMesh = given.some(({ name }) => /\.obj$/i.test(name));
  const files = given.filter(({ name }) => !(hasMesh && isAppearanceName(name)));
  if (files.length === 1 && isPairOfSeries(files[0])) return false;
  const paths = pathsOf(work.peek().scene);
  if (files.some((file) => pathFor(file, paths) !== undefined)) return false;
  try {
    if (files.length === 1 && /\.stl$/i.test(files[0].name)) return openSolid(files[0]);
    const named = Object.fromEntries(files.map(({ name, bytes }) => [name, bytes]));
    const [robot, other] = Object.keys(named).filter((name) => /\.urdf$/i.test(name));
    const imported = robot && !other ? robotModel(robot, named) : engine.importModel(named);
    if (!imported) return false;
    const openRigid = hasMesh && files.length === 1 ? () => openSolid(files[0]) : undefined;
    if (imported.nodes + imported.links > maxImportedParts)
      throw new Refusal(`it makes over ${maxImportedParts} parts, too many to edit here. Use hooke import.`);
    if (openText(imported.text)) lastImport.value = { ...imported, openRigid, plays: robot !== undefined };
    const unused = given.filter((file) => !files.includes(file)).map(({ name }) => name);
    if (unused.length > 0) notify(`Materials and textures are not used: ${unused.join(", ")}.`);
  } catch (error) {
    refuse((error instanceof EngineError && error.problems[0]?.file) || files[0].name, error);
  }
  return true;
}

/** Undefined, after a message, if it cannot be read. */
export async function bytesOf(file: File): Promise<NamedBytes | undefined> {
  try {
    if (/\.zip$/i.test(file.name)) throw new Refusal("it is an archive. Unpack it, and drop its files here together.");
    if (file.size > maxBytes) throw new Refusal(tooBig);
    const buffer = await file.arrayBuffer().catch(() => {
      throw new Refusal("it cannot be read. If it is a folder, drop the files that are in it.");
    });
    return { name: file.name, bytes: new Uint8Array(buffer) };
  } catch (error) {
    refuse(file.name, error);
    return undefined;
  }
}

export async function openFiles(given: readonly File[]): Promise<void> {
  const files = (await Promise.all(given.map(bytesOf))).flatMap((read) => read ?? []);
  const scene = files.find(({ name }) => isSceneName(name));
  if (scene) openSceneFile(scene, files.toSpliced(files.indexOf(scene), 1));
  else if (!openModel(files)) files.forEach(addDataFile);
}

/** Held here, or it could be collected while its dialog is open. */
let chooser: HTMLInputElement | undefined;

export function chooseFiles(use: (files: File[]) => unknown, isMultiple = true): void {
  chooser = Object.assign(document.createElement("input"), { type: "file", multiple: isMultiple });
  chooser.onchange = () => chooser?.files?.length && use([...chooser.files]);
  chooser.click();
}
