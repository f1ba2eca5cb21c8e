import "../parts";
import { beforeAll, expect, test } from "vitest";
import { Projection } from "../draw/camera";
import { fitCamera } from "../draw/fit";
import { spotIn } from "../draw/solid";
import { Stage } from "../draw/stage";
import { loadEngine } from "../engine/load";
import { engine } from "../engine/page-engine";
import { distance } from "../math/vectors";
import { pointOf } from "../model/geometry";
import { rotationAt, rotationOf } from "../model/orientations";
import { polyhedraOf } from "../model/polyhedra";
import { hitTest, partBounds, topmostHit } from "./hit";
import { defaultOptions, type View } from "./scene";
import { solidsOf } from "./space/scene";

beforeAll(loadEngine);

function viewOf(...parts: object[]): View {
  const text = JSON.stringify({ hooke: 2, dimensions: 3, gravity: [0, 0, -10], parts });
  const run = engine.start({ text, files: {} });
  const picture = { layout: run.layout, frame: run.frame() };
  run.dispose();
  const projection = new Projection(fitCamera(picture, 800, 600), 800, 600, picture.layout);
  return { picture, projection, theme: "light", options: { ...defaultOptions, grid: false } };
}
const piecesOf = (view: View) => solidsOf(new Stage(view)).flatMap(({ solid }) => solid.pieces);
const body = (fields: object) => ({ type: "body", id: "thing", mass: 1, ...fields });

test.each([{ rpy: [0.3, -1, 2.5] }, { quaternion: [-1, 2, 0, 3] }, { axis: [1, 2, 2], angle: -2 }])(
  "a body at %j is turned as the engine turns it, and carries its attachments",
  (orientation) => {
    const { picture } = viewOf(body({ inertia: 1, orientation }), { type: "pin", b: "thing", at: [1, 2, 3] });
    expect(distance(rotationOf(orientation), rotationAt(picture.frame.rotations, 0))).toBeLessThan(1e-12);
    expect(distance(pointOf(picture, picture.layout.parts[1].fields.b), [1, 2, 3])).toBeLessThan(1e-12);
  },
);

test.each([
  body({ inertia: 1 }),
  body({ radius: 1 }),
  body({ shape: { sphere: 1 } }),
  body({ shape: { cylinder: { radius: 1, length: 1 } } }),
  { type: "wheel", mass: 1, radius: 1, axis: [0, 0, 1] },
])("%j shows a quarter turn about z", (part) => {
  const [before, after] = [0, Math.PI / 2].map((angle) => {
    // Which shades are where, whatever their order.
    const pieces = piecesOf(viewOf({ ...part, orientation: { axis: [0, 0, 1], angle } }));
    return pieces
      .flatMap((piece) => {
        const { position, color } = piece.mesh.geometry.attributes;
        const shades = Array.from({ length: position.count }, (_, vertex) => {
          const spot = spotIn(piece, [...position.array.slice(3 * vertex, 3 * vertex + 3)]);
          return `${spot.map((pixels) => Math.round(pixels + 0.123) + 0)} ${piece.color} ${color.getX(vertex)}`;
        });
        return [...new Set(shades)];
      })
      .sort();
  });
  expect(after).not.toEqual(before);
});

test("a body is turned before the run too", () => {
  const parts = [body({ inertia: 1, orientation: { rpy: [0.5, 0, 0] } })];
  const { frame } = engine.sketch({ text: JSON.stringify({ hooke: 2, dimensions: 3, parts }), files: {} });
  expect(distance(rotationAt(frame.rotations, 0), [0.5, 0, 0])).toBeLessThan(1e-12);
});

test("what is tall along z is tall on the screen", () => {
  const { left, top, right, bottom } = partBounds(viewOf(body({ shape: { box: [0.1, 0.1, 2] } })), 0);
  expect(bottom - top).toBeGreaterThan(10 * (right - left));
});

test("shapes that share corners stay convex pieces", () => {
  const shape = [0, 1].map((x) => ({ box: [1, 1, 1], at: [x, 0, 0] }));
  const { pieces } = polyhedraOf(viewOf(body({ shape })).picture.layout.parts[0].surface);
  expect(pieces.map(({ length }) => length)).toEqual([6, 6]);
});

test("a brick on the far side of a slab is picked, though its centre is farther", () => {
  const place = [-1.5, 1.5, 0.2];
  const brick = body({ id: "brick", position: place, shape: { box: [0.2, 0.2, 0.2] }, color: "#000002" });
  const view = viewOf(brick, body({ shape: { box: [4, 4, 0.2] }, color: "#000001" }));
  expect(hitTest(view, ...view.projection.toScreen(place), 1)?.part).toBe(0);
});

test("a spring is picked in front of a body, and not behind it", () => {
  const picked = (y: number) => {
    const view = viewOf(body({ shape: { box: [4, 0.2, 4] } }), {
      type: "spring",
      a: [0, y, -1],
      b: { node: "thing", at: [0, y, 1] },
      stiffness: 1,
    });
    return topmostHit(view, ...view.projection.toScreen([0, y, 0.5]), 2)?.part;
  };
  expect([picked(-0.5), picked(0.5)]).toEqual([1, 0]);
});

test("a joint inside a body is picked only while editing", () => {
  const view = viewOf(body({ shape: { box: [2, 2, 2] } }), { type: "pin", b: "thing", at: [0, 0, 0] });
  const picked = (editing: boolean) =>
    topmostHit({ ...view, options: { ...view.options, editing } }, ...view.projection.toScreen([0, 0, 0]), 2)?.part;
  expect([picked(true), picked(false)]).toEqual([1, 0]);
});

test("a large cloth is one mesh of bounded size", () => {
  const link = { type: "spring", stiffness: 1 };
  const [skin, ...others] = piecesOf(
    viewOf({ type: "lattice", counts: [150, 150, 1], spacing: 1, node_mass: 1, link }),
  );
  expect(others).toEqual([]);
  expect(skin.mesh.geometry.index.count / 3).toBeLessThan(4000);
});
