import { declarationOf } from "../model/declarations";
import "../parts";
import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { Projection } from "../draw/camera";
import { fitCamera } from "../draw/fit";
import { palettes } from "../draw/palette";
import { pathLength } from "../draw/shapes";
import { Stage } from "../draw/stage";
import { loadEngine } from "../engine/load";
import { engine } from "../engine/page-engine";
import { linkFigure } from "../figures/link";
import { hitTest, partBounds, partsInBox, topmostHit } from "./hit";
import { defaultOptions, sceneSvg, type View } from "./scene";
import { solidsOf } from "./space/scene";

vi.setConfig({ testTimeout: 60_000, hookTimeout: 60_000 });
beforeAll(loadEngine);

const [everyPart, inSpace] = ["every-part", "every-part-in-space"].map((name) =>
  JSON.parse(readFileSync(new URL(`../../tests/scenes/${name}.json`, import.meta.url), "utf8")),
);
const allParts = [...everyPart.parts, ...inSpace.parts];

function viewOf(scene: object, { time = 0, zoom = 1, ...options } = {}): View {
  const source = { text: JSON.stringify({ hooke: 2, ...scene }), files: {} };
  const sketch = engine.sketch(source);
  const camera = fitCamera(sketch, 1600, 1000);
  let { layout, frame } = sketch;
  if (time > 0) {
    const run = engine.start(source);
    run.advanceTo(time);
    [layout, frame] = [run.layout, run.frame()];
    run.dispose();
  }
  const projection = new Projection({ ...camera, scale: camera.scale * zoom }, 1600, 1000, layout);
  return { picture: { layout, frame }, projection, theme: "light", options: { ...defaultOptions, ...options } };
}

/** A part with some fields changed, and all that it names. */
function alone(part, changes: object) {
  const { parts, dimensions, gravity } = inSpace.parts.includes(part) ? inSpace : everyPart;
  const taken = new Set([part]);
  for (const one of taken) {
    const text = JSON.stringify({ ...one, id: 0, type: 0 });
    for (const other of parts) if (new RegExp(`"${other.id}"(?!:)`).test(text)) taken.add(other);
  }
  return { dimensions, gravity, parts: [...taken].with(0, { ...part, ...changes }) };
}
/** What is drawn, as text. Without WebGL an SVG of a scene in space lacks its meshes, so they are listed. */
function drawn(view: View): string {
  const pieces =
    view.picture.layout.dimensions > 2 ? solidsOf(new Stage(view)).flatMap(({ solid }) => solid.pieces) : [];
  return (
    sceneSvg(view) + pieces.map(({ origin, axes, color, opacity }) => [origin, axes, color, opacity].join()).join()
  );
}

const hasColor = ({ type }) => declarationOf(type).fields.some(({ name }) => name === "color");
const indexOf = (view: View, name: string) => view.picture.layout.parts.findIndex((part) => part.name === name);
const nameAt = (view: View, point: number[], find = hitTest) =>
  view.picture.layout.parts[find(view, ...view.projection.toScreen(point), 4)?.part]?.name;
const hung = (link: object, bob: object = {}) => ({
  gravity: [0, -10],
  parts: [
    { type: "particle", id: "bob", mass: 1, position: [0, -1], ...bob },
    { type: "spring", id: "link", a: [0, 0], b: "bob", stiffness: 100, ...link },
  ],
});

describe("the drawing", () => {
  test("is tried on every type of part", () => {
    const tried = new Set([...allParts.map(({ type }) => type), "mesh", "scene"]);
    expect(engine.declarations.parts.map(({ type }) => type).filter((type) => !tried.has(type))).toEqual([]);
  });

  test("of a new law of spring is a spring's", () => {
    const [known, unknown] = [viewOf(hung({})), viewOf(hung({}))];
    unknown.picture.layout.parts[1].type = "new_law";
    expect(sceneSvg(unknown)).toBe(sceneSvg(known));
  });

  test.each([
    ["hangs", 1, true],
    ["stands", -1, false],
  ])("of a mount on which a weight %s has the colour of its load", (_, height, isPulled) => {
    const mount = { type: "mount", a: [0, height - 1], s_rely0: -height, stiffness: undefined, render: true };
    const svg = sceneSvg(viewOf(hung(mount), { time: 0.1 }));
    const { tints } = palettes.light;
    expect([svg.includes(tints.at(-1)), svg.includes(tints[0])]).toEqual([isPulled, !isPulled]);
  });

  test.each(allParts)("shows $id $type in its own colour, and not at all if it is not rendered", (part) => {
    if (!hasColor(part)) return;
    const isDrawn = (render: boolean) =>
      drawn(viewOf(alone(part, { color: "#123456", render }), { time: 0.01, grid: false })).includes("#123456");
    expect([isDrawn(true), isDrawn(false)]).toEqual([true, false]);
  });

  test.each([
    { radius: 0.2 },
    { num_windings: 9 },
    { N: 4 },
    { end_ratio: 0.8 },
    { specular_coefficient: 0 },
    { z_position: 1 },
  ])("of a spring or a mount changes with %j", (field) => {
    for (const link of [{}, { type: "mount", render: true, stiffness: undefined }]) {
      const [plain, changed] = [
        link,
        { ...link, ...field, ...("z_position" in field && link.type && { z_position: -1 }) },
      ];
      expect(sceneSvg(viewOf(hung(changed)))).not.toBe(sceneSvg(viewOf(hung(plain))));
    }
  });

  test("marks a mount only while editing", () => {
    const scene = hung({ type: "mount", stiffness: undefined, color: "#123456" });
    expect([true, false].map((editing) => sceneSvg(viewOf(scene, { editing })).includes("#123456"))).toEqual([
      true,
      false,
    ]);
  });

  test("tints tension orange and compression blue", () => {
    const ends = [palettes.light.tints.at(-1), palettes.light.tints[0]];
    const tinted = (rest_length: number) => ends.map((tint) => sceneSvg(viewOf(hung({ rest_length }))).includes(tint));
    expect([0.5, 1.5, 1].map(tinted)).toEqual([
      [true, false],
      [false, true],
      [false, false],
    ]);
  });

  test("leaves the rounding errors of a stiff, weightless lattice untinted", () => {
    const lattice = {
      type: "lattice",
      id: "frame",
      counts: [31, 2],
      spacing: 0.12,
      node_mass: 2,
      link: { rigidity: 2e6 },
    };
    const svg = sceneSvg(viewOf({ parts: [lattice] }));
    expect(svg).toBe(sceneSvg(viewOf({ parts: [lattice] }, { loads: false })));
  });

  test("of a rope goes straight past a wheel that it has lifted off, and round it again when it lands", () => {
    const scene = {
      gravity: [10, 0],
      parts: [
        { type: "wheel", id: "wheel", mass: 1, radius: 0.1, inertia: 1e-5, position: [0, -0.1] },
        { type: "hinge", b: "wheel" },
        { type: "particle", id: "bob", mass: 1, position: [0.1, -1.1] },
        { type: "string", id: "rope", a: [-1, 0], b: "bob", via: [{ round: "wheel", clockwise: true }] },
      ],
    };
    const heights = [0, 0.3, 0.6, 0.9, 1.2, 1.5, 2, 2.7].map((time) => {
      const view = viewOf(scene, { time });
      const { outlines } = linkFigure(new Stage(view), view.picture.layout.parts[3], 1);
      const drawn = outlines.reduce((sum, { points }) => sum + pathLength(points), 0) / view.projection.scale;
      expect(drawn, `at ${time} s`).toBeCloseTo(2 + 0.05 * Math.PI, 2);
      return view.picture.frame.positions[3];
    });
    expect(Math.max(...heights)).toBeGreaterThan(0.5);
    expect(heights.at(-1)).toBeLessThan(-0.2);
  });

  test("loses a link when it breaks, and a flame when the fuel is gone", () => {
    const scene = hung({ break_force: 5, color: "#123456" });
    scene.parts.push({ type: "rocket", on: "bob", thrust: 1, direction: [1, 0], fuel: 0.001, exhaust_speed: 100 });
    const seen = (time: number) =>
      ["#123456", "#ffab24"].map((color) => sceneSvg(viewOf(scene, { time, zoom: 0.5 })).includes(color));
    expect([seen(0.02), seen(0.3)]).toEqual([
      [true, true],
      [false, false],
    ]);
  });

  test("keeps names and colours inert in SVG", () => {
    const view = viewOf(hung({ color: 'red" onload="alert(1)' }, { color: "url(#paint)" }), { labels: true });
    view.picture.layout.parts[0].name = "<script>&\u0001</script>";
    const svg = sceneSvg(view);
    expect(svg).toContain(">&#60;script&#62;&#38;&#60;/script&#62;</text>");
    expect(svg).not.toMatch(/<script|onload|url\(/);
  });

  test.each([1e-12, 1e-3, 1, 1e3, 1e12])("is finite and small at a zoom of %d, with every option on", (zoom) => {
    const options = { forces: true, velocities: true, labels: true, editing: true };

    for (const scene of [everyPart, inSpace]) {
      const view = viewOf(scene, { ...options, time: 0.05, zoom });
      const svg = drawn({ ...view, selected: new Set(scene.parts.keys()) });
      expect(svg).not.toMatch(/NaN|Infinity|undefined/);
      expect(svg.length).toBeLessThan(400_000);
    }
  });

  test.each(allParts)("survives any one field of $id $type being missing", (part) => {
    for (const field of Object.keys(part)) {
      const view = viewOf(alone(part, { [field]: undefined }), { editing: true, grid: false });
      expect(drawn({ ...view, faulty: new Set([0]) })).not.toMatch(/NaN|undefined/);
    }
  });

  test("of a large sheet is bounded by the view and not by its springs", () => {
    const sheet = {
      type: "lattice",
      id: "sheet",
      counts: [200, 200],
      spacing: 1,
      node_mass: 1,
      link: { type: "spring", stiffness: 1 },
    };
    for (const zoom of [1, 30]) {
      const view = viewOf({ parts: [sheet] }, { zoom });
      expect(sceneSvg(view).length).toBeLessThan(1_000_000);
      expect(hitTest(view, ...view.projection.toScreen([100, 99]), 1)).toEqual({ part: 0, node: 99 * 200 + 100 });
    }
  });
});

test("a fitted view takes in an open canopy", () => {
  const view = viewOf({
    gravity: [0, -10],
    parts: [
      { type: "particle", id: "jumper", mass: 80, radius: 0.3, velocity: [0, -5] },
      { type: "parachute", on: "jumper", area: 30 },
    ],
  });
  const { top, bottom } = partBounds(view, 1);
  expect(top).toBeGreaterThan(0);
  expect(bottom - top).toBeGreaterThan(500);
});

describe("a hit", () => {
  test("finds what is drawn there", () => {
    const view = viewOf(everyPart, { editing: true });
    const places = {
      bob: [0, 4.8],
      spring: [0, 5.4],
      rod: [4.3, 5.6],
      flap: [1, 3.3],
      floor: [5.4, 0],
      ledge: [10, 1.4],
      gas: [8.1, 0.4],
      lattice: [10, 3.6],
      string: [7.4, 6.08],
    };
    expect(Object.values(places).map((place) => nameAt(view, place))).toEqual(Object.keys(places));
    expect(nameAt(view, [2.5, 2.2])).toBeUndefined();
  });

  test("finds a slack string where it hangs", () => {
    const view = viewOf(everyPart);
    // A parabola of span 1.2 and length 1.8 dips by 0.611.
    expect([nameAt(view, [5.6, 6]), nameAt(view, [5.6, 6 - 0.611])]).toEqual([undefined, "slack"]);
  });

  test("takes a node before what lies on it, unless it is for selecting", () => {
    const view = viewOf(everyPart);
    expect([nameAt(view, [1.4, 0.4]), nameAt(view, [1.4, 0.4], topmostHit)]).toEqual(["driven", "motor"]);
  });

  test("finds a particle of no radius however far out the view is", () => {
    expect(nameAt(viewOf(hung({}), { zoom: 1e-9 }), [0, -1])).toBe("bob");
  });

  test("tells apart a spring and a damper side by side on a rail", () => {
    const ends = { a: [0], b: "bob" };
    const parts = [
      { type: "particle", id: "bob", mass: 1, position: [1] },
      { type: "spring", ...ends, stiffness: 1 },
      { type: "damper", ...ends },
    ];
    const view = viewOf({ dimensions: 1, parts });
    expect([-18, 18].map((aside) => hitTest(view, 800, 500 + aside, 2)?.part)).toEqual([1, 2]);
  });

  test("keeps apart the nodes that start at one place on a rail, however late it first sees them", () => {
    const parts = [0, 1].map((speed) => ({ type: "particle", id: `mass${speed}`, mass: 1, velocity: [speed] }));
    const view = viewOf({ dimensions: 1, parts }, { time: 0.01 });
    expect(partBounds(view, 0).bottom).toBeLessThan(partBounds(view, 1).top);
  });

  test("boxes take the parts that are wholly inside, and bounds fit a body", () => {
    const view = viewOf(everyPart);
    const [[left, top], [right, bottom]] = [
      [-0.4, 6.4],
      [0.4, 4.5],
    ].map((corner) => view.projection.toScreen(corner));
    expect(partsInBox(view, { left: right, top, right: left, bottom })).toEqual(
      ["hook", "bob", "spring"].map((name) => indexOf(view, name)),
    );
    const bounds = partBounds(view, indexOf(view, "flap"));
    expect((bounds.right - bounds.left) / view.projection.scale).toBeCloseTo(1.2, 9);
  });
});
