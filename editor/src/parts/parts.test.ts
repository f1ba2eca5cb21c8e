// What a new type of part gets from its declaration alone.

import { afterEach, describe, expect, test } from "vitest";
import { copyParts } from "../document/copy";
import { partEditing } from "../document/part-editing";
import { Pose } from "../document/pose";
import { renameDefinition, renamePart } from "../document/references";
import { removeParts } from "../document/remove";
import { defaultVectors } from "../document/roles";
import { transformParts } from "../document/transform";
import { Projection } from "../draw/camera";
import { fitCamera } from "../draw/fit";
import { partDrawing } from "../draw/part-drawing";
import { loadEngine } from "../engine/load";
import { engine } from "../engine/page-engine";
import { declarationOf, fieldsIn } from "../model/declarations";
import { textOf } from "../model/scene";
import { partTraits, traitsOf } from "../model/traits";
import { topmostHit } from "../render/hit";
import { defaultOptions, sceneSvg } from "../render/scene";
import { tools } from "../tools/catalogue";
import { partModules } from ".";

await loadEngine();

test("every tool has a label and a key of its own", () => {
  expect(new Set(tools.map(({ label }) => label)).size).toBe(tools.length);
  expect(new Set(tools.map(({ key }) => key)).size).toBe(tools.length);
});

test("every vector that a move or a mirror should change has a role", () => {
  const sizes = ["body.shape.box", "lattice.counts"];
  // What exists only in space is never turned or mirrored.
  const roleless = (path, fields) =>
    fieldsIn(fields, 2).flatMap(({ name, kind, role, members }) => [
      ...(["vector", "points"].includes(kind) && role === "none" ? [`${path}.${name}`] : []),
      ...roleless(`${path}.${name}`, members),
    ]);
  expect(engine.declarations.parts.flatMap(({ type, fields }) => roleless(type, fields))).toEqual(sizes);
});

test("a point or a direction that is not written has a default that can be moved", () => {
  const notes = engine.declarations.parts.flatMap(({ fields }) => fields.map(({ defaultNote }) => defaultNote));
  expect(notes).toEqual(expect.arrayContaining(Object.keys(defaultVectors)));
});

describe("a type with no module, whose fields have names that no other has,", () => {
  const field = (name, kind, role = "none") => ({ name, kind, role, members: [], excludes: [], defaultNote: "" });
  engine.declarations.parts.push({
    type: "guide",
    group: "Joints",
    fields: [
      field("rider", "attachment"),
      field("stops", "attachments"),
      field("reaction", "node"),
      field("centre", "vector", "point"),
      field("push", "vector", "direction"),
      field("tangent", "vector", "local"),
      field("spin", "number", "handed"),
      field("size", "number"),
      field("caption", "text"),
    ],
  });
  const guide = {
    type: "guide",
    id: "guide",
    rider: { node: "cart", at: [0.5, 0.25] },
    stops: ["post", [5, 1]],
    reaction: "weight",
    centre: [1, 2],
    push: [3, 4],
    tangent: [1, 1],
    spin: "2*r",
    size: "r + cart.x",
    caption: "r cart.x",
  };
  const scene = {
    hooke: 2,
    parameters: { r: 1 },
    parts: [
      guide,
      { type: "body", id: "cart", mass: 1, inertia: 1, position: [2, 2] },
      { type: "anchor", id: "post", position: [4, 1] },
      { type: "particle", id: "weight", mass: 1, position: [0, 5] },
    ],
  };
  const transformed = (motion) => transformParts(new Pose(scene, {}), [0, 1, 2], motion).parts[0];

  test("follows new names, but not in its text", () => {
    const ids = ["car", "pole", "load"];
    const renamed = ids.reduce(
      (now, id, index) => renamePart(now, index + 1, id),
      renameDefinition(scene, "parameters", "r", "q"),
    );
    expect(renamed.parts[0]).toEqual({
      ...guide,
      rider: { node: "car", at: [0.5, 0.25] },
      stops: ["pole", [5, 1]],
      reaction: "load",
      spin: "2*q",
      size: "q + car.x",
    });
  });

  test("is moved", () => {
    expect(transformed({ shift: [10, 0] })).toEqual({ ...guide, stops: ["post", [15, 1]], centre: [11, 2] });
  });

  test("is turned, but for what is in the frame of its body", () => {
    const turned = { ...guide, stops: ["post", [-1, 5]], centre: [-2, 1], push: [-4, 3] };
    expect(transformed({ centre: [0, 0], turn: Math.PI / 2 })).toEqual(turned);
  });

  test("is mirrored", () => {
    expect(transformed({ centre: [0, 0], flip: 0 })).toEqual({
      ...guide,
      rider: { node: "cart", at: [-0.5, 0.25] },
      stops: ["post", [-5, 1]],
      centre: [-1, 2],
      push: [-3, 4],
      tangent: [-1, 1],
      spin: "-(2*r)",
    });
  });

  test("is copied with what it hangs on, and not with what it only refers to", () => {
    const { parts, parameters } = copyParts(scene, [0]);
    expect(parts).toEqual([{ ...guide, reaction: undefined }, scene.parts[1], scene.parts[2]]);
    expect(parameters).toEqual({ r: 1 });
  });

  test("is deleted with its attachment, and outlives the rest", () => {
    expect(removeParts(scene, [1]).parts.map(({ id }) => id)).toEqual(["post", "weight"]);
    expect(removeParts(scene, [2, 3]).parts[0]).toEqual({ ...guide, stops: [[5, 1]], reaction: undefined });
  });
});

describe("without its module,", () => {
  const tables = [partTraits, partDrawing, partEditing];
  const full = tables.map((table) => [...table]);
  const unload = (type) => tables.map((table) => table.delete(type));
  afterEach(() => {
    for (const [index, table] of tables.entries()) for (const [type, entry] of full[index]) table.set(type, entry);
  });

  test.each(["particle", "body", "anchor"])("a %s has the same traits, from its declaration", (type) => {
    expect(declarationOf(type).group).toBe("Nodes");
    unload(type);
    expect(traitsOf(type)).toEqual({ hasFrame: false, isPrescribed: false, ...partModules.get(type).traits });
  });

  test.each([
    [{ type: "slider", a: [-2, 0], b: "bob" }, [-1, 0]],
    [{ type: "balloon", on: { node: "bob", at: [0, 2] }, volume: 1 }, [0, 2]],
    [{ type: "wheel", position: [2, 0], mass: 1, radius: 0.2 }, [2, 0]],
  ])("%j is drawn and can be picked", (part, place) => {
    unload(part.type);
    const bob = { type: "body", id: "bob", mass: 1, shape: { circle: 0.2 } };
    const text = textOf({ hooke: 2, parts: [bob, { ...part, color: "#123456" }] });
    const picture = engine.sketch({ text, files: {} });
    const projection = new Projection(fitCamera(picture, 800, 600), 800, 600, picture.layout);
    const view = { picture, projection, theme: "light", options: defaultOptions };
    expect(picture.problems).toEqual([]);
    expect(sceneSvg(view)).toContain("#123456");
    expect(topmostHit(view, ...projection.toScreen(place), 2)?.part).toBe(1);
  });
});
