// The rules of README.md's "Layers" and "Adding a part", checked on the source.

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { loadEngine } from "./engine/load";
import { engine } from "./engine/page-engine";

await loadEngine();

/** Lowest first. A folder may import only from earlier rows. */
const layers = [
  ["engine", "math", "styles", "ui"],
  ["model", "plot"],
  ["document", "draw"],
  ["figures", "files", "painting", "simulation"],
  ["parts", "render", "run", "storage"],
  ["forms", "report", "viewport"],
  ["export", "inspector", "lessons", "play", "tools"],
  ["analysis", "canvas", "gallery"],
  ["shell"],
];
const rowOf = (folder: string) => layers.findIndex((row) => row.includes(folder));

const root = dirname(fileURLToPath(import.meta.url));
const inRoot = (path: string) => relative(root, path).replaceAll(sep, "/");
const filesIn = (folder: string): string[] =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesIn(join(folder, entry.name)) : [inRoot(join(folder, entry.name))],
  );
const files = filesIn(root);
const sources = new Map(
  files.filter((path) => /(?<!\.test)\.tsx?$/.test(path)).map((path) => [path, readFileSync(join(root, path), "utf8")]),
);
const folderOf = (path: string) => path.split("/")[0];
const importsOf = (path: string): string[] =>
  [...sources.get(path).matchAll(/(?:from |import |import\()"(\.[^"?]*)/g)].map(([, target]) =>
    inRoot(join(root, dirname(path), target)),
  );

/** The source files that a file needs when it runs, itself included. */
function reachedFrom(start: string): string[] {
  const reached = new Set([start]);
  for (const path of reached) {
    const code = sources.get(path).replace(/^(import|export) type [^;]*;/gm, "");
    const targets = importsOf(path).filter((target) => code.includes(`${target.split("/").at(-1)}"`));
    const found = targets.flatMap((target) => [".ts", ".tsx", "/index.ts", "/index.tsx"].map((end) => target + end));
    const globbed = path === "parts/index.ts" ? files.filter((file) => /^parts\/.*\//.test(file)) : [];
    for (const file of [...found, ...globbed]) if (sources.has(file)) reached.add(file);
  }
  return [...reached];
}

describe("the folders", () => {
  test("are each in one layer", () => {
    const folders = new Set(files.filter((path) => path.includes("/")).map(folderOf));
    expect([...folders].sort()).toEqual(layers.flat().sort());
  });

  test("import only from lower layers, even for types", () => {
    const isAllowed = (from: string, to: string) => from === to || (rowOf(to) >= 0 && rowOf(to) < rowOf(from));
    const faults = [...sources.keys()]
      .filter((path) => path.includes("/"))
      .flatMap((path) =>
        importsOf(path)
          .filter((target) => !isAllowed(folderOf(path), folderOf(target)))
          .map((target) => `${path} imports ${target}`),
      );
    expect(faults).toEqual([]);
  });

  test("have at most 25 files, of under 500 lines", () => {
    const isTooBig = (folder: string) => files.filter((path) => dirname(path) === folder).length > 25;
    expect([...new Set(files.map(dirname))].filter(isTooBig)).toEqual([]);
    expect(files.filter((path) => readFileSync(join(root, path), "utf8").split("\n").length >= 500)).toEqual([]);
  });
});

test("the report page draws parts without the engine's WebAssembly", () => {
  expect(reachedFrom("report/main.tsx")).toContain("parts/nodes/wheel.ts");
  expect(reachedFrom("report/main.tsx")).not.toContain("engine/compile.ts");
  expect(reachedFrom("main.tsx")).toContain("engine/compile.ts");
});

/** uPlot's own, and those that a template puts together. */
const computedClasses = /^(uplot$|u-|from-)/;

test("every class in a style sheet is used", () => {
  const words = new Set([...sources.values()].flatMap((source) => source.match(/[\w-]+/g)));
  const unused = files
    .filter((path) => path.endsWith(".css"))
    .flatMap((path) => readFileSync(join(root, path), "utf8").match(/(?<=\.)[a-z][\w-]*(?=[^;{}]*\{)/g) ?? [])
    .filter((name) => !words.has(name) && !computedClasses.test(name));
  expect(unused).toEqual([]);
});

describe("the names of parts", () => {
  const names = engine.declarations.parts.map(({ type }) => type).join("|");
  const quoted = new RegExp(`["'\`](?:${names})["'\`]`, "g");
  /** Writing a new part into a scene is no question about a type. */
  const creation = new RegExp(`(?:\\b(?:type|id)"?: |\\.add\\()"(?:${names})"`, "g");
  /** The same words in other senses: JavaScript's type, the DOM's event, a class or role, and fields or outputs. */
  const homonyms = [
    /typeof [^=!]+ [=!]== "string"/g,
    /addEventListener\("wheel"/g,
    /(class|role)="slider"/g,
    /\["force", "torque"/g,
    /"gravity", "elastic"/g,
    /"links", "mesh"/g,
    /"max", "friction"/g,
    /"(dt", "motor|motor"\)\.map)/g,
  ];
  const lookup = /[\w)]\[(?:[\w?]+\.)*type\]/g;

  function usesIn(source: string): string[] {
    const code = [/^\s*(\/\/|\/?\*).*/gm, creation, ...homonyms].reduce(
      (text, sense) => text.replace(sense, ""),
      source,
    );
    return [...(code.match(quoted) ?? []), ...(code.match(lookup) ?? [])];
  }

  test.each([
    'part.type === "pin"',
    'typeof id === "string" && type !== "string"',
    'switch (type) { case "rod": }',
    '["body", "wheel"].includes(type)',
    "sizes[part.type]",
  ])("would be found in %s", (code) => expect(usesIn(code)).not.toEqual([]));

  // A lesson names the parts of its own scene, whose ids may be their types.
  test("are in no comparison or table outside the part modules", () => {
    const others = [...sources].filter(([path]) => !/^parts\/.*\//.test(path));
    const faults = others.flatMap(([path, source]) => {
      const uses = folderOf(path) === "lessons" ? (source.match(/\btype [=!]== "\w+"/g) ?? []) : usesIn(source);
      return uses.map((use) => `${path}: ${use}`);
    });
    expect(faults).toEqual([]);
  });

  test("are those of the modules' files, which do not import each other", () => {
    const modules = [...sources.keys()].filter((path) => /^parts\/.*\//.test(path));
    expect(modules.filter((path) => !new RegExp(`/(${names})\\.ts$`).test(path))).toEqual([]);
    const targets = modules.flatMap(importsOf).filter((target) => folderOf(target) === "parts");
    expect([...new Set(targets)]).toEqual(["parts/module"]);
  });
});
