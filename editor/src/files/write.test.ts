import "../parts";
import { beforeAll, describe, expect, test } from "vitest";
import { renameDefinition, renamePart } from "../document/references";
import { loadEngine } from "../engine/load";
import { engine } from "../engine/page-engine";
import { fileText, readScene } from "./read";
import { fileTextOf } from "./save";
import { sceneText } from "./write";

beforeAll(loadEngine);

const odd = `// A heading
{
\t"parts" : [
\t\t// The weights
\t\t{"type":"particle", "id":"a", "mass":1.50, "position":[0.0,-1E0]}, // the first
\t\t{"type":"particle", "id":"b", /* heavy */ "mass":"m"},

\t\t// The links, "quoted", with a comma
\t\t{"type":"spring", "a":"a", "b":"b", "stiffness":4e1,},
\t],
\t"hooke":\u00a01.0,
\t"parameters": {"m": 2.0 /* kg */, "n": 1e-3},
\t"view": {"2": 1, "1": 12345678901234567890, "__proto__": {"other tool": "\\u00e9 // no comment"}} // last
}
/* the end */`;

const edit = (text, change) => sceneText(change(readScene(text)), text);
const withPart = (scene, index, fields) => ({
  ...scene,
  parts: scene.parts.with(index, { ...scene.parts[index], ...fields }),
});

describe("a save", () => {
  test("of an untouched scene is the same text", () => {
    for (const text of [odd, odd.replaceAll("\n", "\r\n"), ...engine.examples.map(({ text }) => text)])
      expect(edit(text, (scene) => scene)).toBe(text);
  });

  test("ignores a moved camera until something is edited", () => {
    const read = readScene(odd);
    const scene = { ...read, view: { ...read.view, camera: { centre: [1, 2] } } };
    expect(fileTextOf({ scene, original: odd })).toBe(odd);
    expect(fileTextOf({ scene: withPart(scene, 0, { mass: 3 }), original: odd })).toContain('"centre": [1, 2]');
  });

  test("changes only what was edited", () => {
    expect(edit(odd, (scene) => withPart(scene, 0, { position: [2, -1] }))).toBe(odd.replace("[0.0,", "[2,"));
    expect(edit(odd, (scene) => withPart(scene, 2, { stiffness: "2 kN/m" }))).toBe(odd.replace("4e1", '"2 kN/m"'));
    expect(edit(odd, (scene) => renamePart(scene, 0, "z"))).toBe(odd.replaceAll(':"a"', ':"z"'));
    expect(edit(odd, (scene) => renameDefinition(scene, "parameters", "m", "heavy"))).toBe(
      odd.replaceAll('"m"', '"heavy"'),
    );
  });

  test("keeps Windows line ends", () => {
    const windows = odd.replaceAll("\n", "\r\n");
    expect(edit(windows, (scene) => withPart(scene, 0, { mass: 3 }))).toBe(windows.replace("1.50", "3"));
  });

  test("puts a new part on a line of its own", () => {
    const added = edit(odd, (scene) => ({ ...scene, parts: [...scene.parts, { type: "ground" }] }));
    expect(added).toBe(odd.replace("4e1,},\n", '4e1,},\n\t\t{"type": "ground"},\n'));
  });

  test("drops a deleted part's own remark, and keeps the heading above it", () => {
    const removed = edit(odd, (scene) => ({ ...scene, parts: scene.parts.slice(1) }));
    expect(removed).toBe(odd.replace(/\t\t\{"type":"particle", "id":"a".*\n/, ""));
  });

  test("of a painted scene has a line for each part", () => {
    const scene = { hooke: 2, gravity: [0, -1], parts: [{ type: "ground" }, { type: "particle", mass: 1 }] };
    expect(sceneText(scene)).toBe(
      '{\n  "hooke": 2,\n  "gravity": [0, -1],\n  "parts": [\n    {"type": "ground"},\n    {"type": "particle", "mass": 1}\n  ]\n}\n',
    );
  });

  test("reads back as the scene after any edits", () => {
    let seed = 1;
    const random = (count) => {
      seed = (seed * 48271) % 2147483647;
      return seed % count;
    };
    const fresh = () => [7, "a // b", [], {}, [1, [2]], { id: "q", r: null }][random(6)];
    const mutated = (value) => {
      if (typeof value !== "object" || value === null) return random(6) ? value : fresh();
      const entries = Object.entries(value).flatMap(([key, item]) => (random(6) ? [[key, mutated(item)]] : []));
      if (!random(4)) entries.splice(random(entries.length + 1), 0, [`k${random(99)}`, fresh()]);
      if (!random(6)) entries.reverse();
      return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
    };
    const cramped = '{"hooke":1,// a\n"parts":[/* b */{"x":[1// c\n,2 // d\n]}// e\n,{/* f */},{"y":[// g\n]}],"z":{}}';
    const texts = [odd, cramped, ...engine.examples.slice(0, 6).map(({ text }) => text)];
    for (let trial = 0; trial < 800; trial++) {
      const text = texts[trial % texts.length];
      const changed = mutated(readScene(text));
      const scene = {
        ...changed,
        hooke: 2,
        parts: (changed.parts ?? []).filter((part) => part?.constructor === Object),
      };
      const written = sceneText(scene, text);
      expect(JSON.stringify(readScene(written)).length, written).toBe(JSON.stringify(scene).length);
      expect(readScene(written), written).toEqual(scene);
    }
  });
});

describe("reading", () => {
  const text = '{"hooke": 1,\r\n"name": "Café", "parts": []}\r\n';

  test.each([
    ["UTF-8 with a mark", Buffer.from(`\ufeff${text}`)],
    ["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
    ["Windows-1252", Buffer.from(text, "latin1")],
  ])("takes %s", (_, bytes) => expect(fileText(bytes)).toBe(text));

  test.each([
    ["t,x\n0,1", 1, /JSON/],
    ["", 1, /no JSON/],
    ['{"hooke": 1,\n"parts": [],\n"parts": []}', 3, /repeated/],
    ['{"hooke": 1}', 1, /"parts"/],
    ['{"hooke": 1,\n"parts": {}}', 2, /"parts"/],
    ['{"hooke": 1, "parts": [{},\nnull]}', 2, /must be an object/],
    ['{"parts": [],\n"hooke": 3}', 2, /newer/],
    ["[1]", 1, /not a scene/],
    ['{"parts": [], "x": 1e999}', 1, /too large/],
    [`{"parts": [], "view": ${"[".repeat(100_000)}${"]".repeat(100_000)}}`, 1, /nested/],
  ])("refuses bad text %#", (bad, line, message) => {
    expect(() => readScene(bad)).toThrow(expect.objectContaining({ line, message: expect.stringMatching(message) }));
  });

  test("lets mere mistakes through", () => {
    expect(readScene('{"parts": [{"type": "sprung", "mass": []}], "gravty": 1}').parts).toHaveLength(1);
  });
});
