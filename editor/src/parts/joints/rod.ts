import type { SolidLink } from "../../draw/figure";
import { edgeWidth, type Figure, type LinkPiece } from "../../draw/figure";
import { meshes } from "../../draw/meshes";
import type { Pen } from "../../draw/pen";
import { placeFrom, slab, span } from "../../draw/shapes";
import type { Solid } from "../../draw/solid";
import { bar } from "../../figures/link";
import { spatialAxes } from "../../math/rotations";
import {
  between,
  clamp,
  distance,
  minus,
  moved,
  rotated,
  rounded,
  scaled,
  unit,
  type Vector,
} from "../../math/vectors";
import type { Brush, Draft, End } from "../../painting/draft";
import { requireLength } from "../../painting/gestures";
import { aboveGround, crossesTerrain } from "../../painting/grounds";
import { endDots, icon, ring } from "../../painting/icon";
import { isBuried, linkBuilder } from "../../painting/links";
import { divided, lengthOf, simplified } from "../../painting/polygons";
import type { SnapTarget } from "../../painting/snap-targets";
import { axesAbout } from "../../painting/space/planes";
import type { PartModule } from "../module";

/** A cylinder on `a`, out of which the rod slides. */
function ram(piece: LinkPiece): Figure {
  const { a, b, weight, stage } = piece;
  const [piston, half] = [bar(piece, 4 * weight), 5.5 * weight];
  const length = Math.min(0.6 * piece.drawn, 0.9 * span(a, b));
  const paint = (pen: Pen) => {
    piston.paint(pen);
    slab(pen.begin(), placeFrom(a, b), 0, Math.max(length, 0), half, 2 * weight)
      .fill(stage.palette.driver)
      .stroke(stage.palette.ink, edgeWidth(weight));
  };
  return { outlines: [{ points: [a, b], radius: half }], paint };
}

const body = (piece: LinkPiece): Figure => (piece.isDriven ? ram(piece) : bar(piece, 4 * piece.weight));

function solid(solid: Solid, { a, b, weight, color, isDriven, drawn }: SolidLink): void {
  solid.rod(a, b, 2.5 * weight, color);
  const sleeve = between(a, b, Math.min((0.6 * drawn) / distance(a, b), 0.9));
  if (isDriven) solid.along(meshes.drum(), a, sleeve, 5.5 * weight, solid.stage.palette.driver);
}

const build = linkBuilder("rod", () => ({}));

/** It keeps its length between presses, so the keys set the rate of a state. */
const buildRam = linkBuilder(
  "rod",
  (_, draft) => {
    const [out, back] = [draft.control("extend"), draft.control("retract")];
    const pace = rounded(0.25 / Math.sqrt(draft.span));
    const stroke = draft.addState("stroke", (own) => `${pace} * (${out}*(${own} < 0.5) - ${back}*(${own} > -0.3))`);
    return { length: `length0 * (1 + ${stroke})` };
  },
  "ram",
);

/** What a stroke's end is tied to, if anything. */
const tieAt = (draft: Draft, target: SnapTarget): End | undefined =>
  target.hits.length > 0 || target.footing ? draft.end(target) : undefined;

/** It is solid, unless it is drawn through a ground, or within one of the `ties` that it does not end on. */
function addRod(draft: Draft, a: End, b: End, ties: End[], stem: string): void {
  if (a.mass + b.mass === 0 || a.name === b.name || distance(a.point, b.point) < 0.01 * draft.span) return;
  const others = ties.filter((tie) => tie !== a && tie !== b);
  const along = [0, 0.25, 0.5, 0.75, 1].map((share) => between(a.point, b.point, share));
  const isSolid = !isBuried(draft, others, along) && !crossesTerrain(draft.picture, a.point, b.point);
  draft.add("rod", { a: a.attachment, b: b.attachment, ...(isSolid && { solid: true }) }, stem);
}

const buildRope: Brush = (draft, stroke, from, to) => {
  const { span } = draft;
  requireLength(draft, lengthOf(stroke));
  const ties = [tieAt(draft, from), tieAt(draft, to)];
  const last = ties[1]?.point ?? (draft.isSpatial ? stroke[stroke.length - 1] : to.point);
  // In space the stroke lies in one plane, and leans out of that evenly to reach its far end.
  const lean = scaled(minus(last, stroke[stroke.length - 1]), draft.isSpatial ? 1 / (stroke.length - 1) : 0);
  const path = [
    ties[0]?.point ?? stroke[0],
    ...stroke.map((point, index) => moved(point, lean, index)).slice(1, -1),
    last,
  ];
  const count = clamp(Math.round(lengthOf(path) / (0.3 * span)), 2, 60);
  let points = divided(path, count);
  // Straight between two things that hold, its tension would be all but infinite: let it sag.
  const gap = distance(points[0], points[count]);
  if (ties.every(Boolean) && lengthOf(points) < 1.01 * gap) {
    const along = unit(minus(points[count], points[0]));
    const across = draft.isSpatial
      ? axesAbout(along, [scaled(draft.up, -1), ...spatialAxes])[0]
      : rotated(along, along[0] < 0 ? Math.PI / 2 : -Math.PI / 2);
    points = points.map((point, index) => moved(point, across, 0.07 * gap * Math.sin((Math.PI * index) / count)));
  }
  const tied = ties.filter((tie) => tie !== undefined);
  const radius = rounded(0.04 * span, 1);
  const knot = (point: Vector) => ({ radius, solid: !isBuried(draft, tied, [point], radius) });
  const ends = points.map(
    (point, index) =>
      (index % count === 0 ? ties[index / count] : undefined) ??
      draft.particle(point, 0.08 * draft.unitMass, knot(point), "knot"),
  );
  for (let index = 0; index < count; index++) addRod(draft, ends[index], ends[index + 1], tied, "rope");
};

/** A Warren truss: the stroke is its deck, and its triangles hang on the side away from the sky. */
const buildTruss: Brush = (draft, stroke, from, to) => {
  const { span } = draft;
  requireLength(draft, lengthOf(stroke));
  const ties = [tieAt(draft, from), tieAt(draft, to)];
  const path = [ties[0]?.point ?? stroke[0], ...stroke.slice(1, -1), ties[1]?.point ?? to.point];
  const count = clamp(Math.round(lengthOf(path) / (0.7 * span)), 1, 30);
  const points = divided(simplified(path, 0.05 * span), count);
  const turn = points[count][0] < points[0][0] ? Math.PI / 2 : -Math.PI / 2;
  const apexes = (side: number) =>
    points
      .slice(1)
      .map((point, index) => moved(between(points[index], point), rotated(minus(point, points[index]), side), 0.75));
  // Near the ground there is no room below.
  const radius = rounded(0.06 * span, 1);
  const fitsBelow = apexes(turn).every((apex) => distance(aboveGround(draft.picture, apex, radius), apex) === 0);
  const tied = ties.filter((tie) => tie !== undefined);
  // Its bars are solid. Solid joints would only be bumps in its deck.
  const joint = (point: Vector) => draft.particle(point, 0.3 * draft.unitMass, { radius, solid: false }, "joint");
  const deck = points.map((point, index) => (index % count === 0 ? ties[index / count] : undefined) ?? joint(point));
  const chord = apexes(fitsBelow ? turn : -turn).map(joint);
  chord.forEach((apex, index) => {
    addRod(draft, deck[index], deck[index + 1], tied, "bar");
    addRod(draft, deck[index], apex, tied, "bar");
    addRod(draft, apex, deck[index + 1], tied, "bar");
    if (index > 0) addRod(draft, chord[index - 1], apex, tied, "bar");
  });
};

export default {
  traits: { isLink: true, isRigidLink: true },
  drawing: { layer: "bars", link: { body, solid, fillsSpan: true } },
  tools: [
    {
      label: "Rod",
      icon: icon("M5 19 19 5", endDots),
      key: "i",
      group: "Rods and ropes",
      order: 1,
      hint: "Drag between two things. An end in empty space gets a mass.",
      gesture: "link",
      build,
    },
    {
      label: "Rope",
      icon: icon("M3 19C3 5 10 4 12 12s9 7 9-7", ring(3, 19, 2.5) + ring(21, 5, 2.5)),
      key: "1",
      group: "Rods and ropes",
      order: 4,
      hint: "Draw a rope. It is tied to whatever it starts and ends on.",
      isPlanar: true,
      gesture: "stroke",
      build: buildRope,
    },
    {
      label: "Truss",
      only: "plane",
      icon: icon("M1.5 18h21L17 7H7zM7 7l5 11 5-11"),
      key: "2",
      group: "Rods and ropes",
      order: 5,
      hint: "Draw a line, and it becomes a braced girder.",
      isPlanar: true,
      gesture: "stroke",
      build: buildTruss,
    },
    {
      label: "Ram",
      icon: icon("M2 8h12v8H2zM14 12h8M22 9v6"),
      key: "shift+i",
      group: "Rods and ropes",
      order: 7,
      hint: "Drag between two things. [ArrowUp] extends it, and [ArrowDown] draws it in.",
      gesture: "link",
      build: buildRam,
    },
  ],
} satisfies PartModule;
