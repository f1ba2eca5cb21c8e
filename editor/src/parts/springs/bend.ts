import type { Editing } from "../../document/part-editing";
import { Refusal } from "../../document/refusal";
import type { Pen } from "../../draw/pen";
import { arc, fullTurn, heading, lerp, polar, polyline, span } from "../../draw/shapes";
import { helix, paintCoil, specularOf, strokeWire, windingsOf } from "../../figures/coil";
import { jointFigure, paintTie, rotaryWire, sizeOf } from "../../figures/joint";
import { jointSolid } from "../../figures/space/joint";
import { turnedBy } from "../../math/rotations";
import { between, clamp, cross3, distance, dot, minus, moved, scaled, unit } from "../../math/vectors";
import { nodePosition, partOfNode } from "../../model/geometry";
import { neighboursOf } from "../../model/nodes";
import type { Build } from "../../painting/draft";
import { icon, ring } from "../../painting/icon";
import { rotarySpring } from "../../painting/joints";
import type { PartModule } from "../module";

/** A coil that arcs from one leg to the other. */
const figure = jointFigure((stage, part, a, b) => {
  const { fields } = part;
  const knee = fields.at && "node" in fields.at ? stage.at(fields.at) : lerp(a, b);
  const reach = Math.min(sizeOf(stage, 30), 0.45 * span(knee, a), 0.45 * span(knee, b));
  const start = heading(knee, a);
  // It keeps to one side until the knee is well bent the other way, so that it does not flip as a straight beam sways.
  const turn = (heading(knee, b) - start + 2 * fullTurn) % fullTurn;
  const sweep = turn > 1.25 * Math.PI ? turn - fullTurn : turn;
  const length = Math.abs(sweep) * reach;
  const girth = fields.radius === undefined ? 0.16 * reach : fields.radius * stage.scale;
  const place = (along: number, across: number) => polar(knee, reach + across, start + (sweep * along) / (length || 1));
  const paint = (pen: Pen) => {
    paintTie(pen, stage, knee, polar(knee, reach, start));
    paintTie(pen, stage, knee, polar(knee, reach, start + sweep));
    const wire = rotaryWire(stage, part, 1.6 * stage.weight);
    if (windingsOf(fields) === 0) strokeWire(polyline(pen.begin(), arc(knee, reach, start, sweep)), wire);
    else paintCoil(pen, helix(fields, place, length, girth), wire, specularOf(fields));
  };
  return { outlines: [{ points: arc(knee, reach, start, sweep), radius: girth }], paint };
});

/** Between the two links at a mass that are most nearly in line. */
const build: Build = (draft, _, to) => {
  const { picture } = draft;
  const [hit] = to.hits;
  const knee = hit && draft.existing({ node: hit.node, part: hit.part });
  const legs = (knee ? neighboursOf(picture.layout, hit.node) : [])
    .map((node) => ({ node, leg: minus(nodePosition(picture, node), knee.point) }))
    .filter(({ leg }) => Math.hypot(...leg) > 0.05 * draft.span);
  const [pair] = legs
    .flatMap((first, index) => legs.slice(index + 1).map((second) => [first, second]))
    .sort(([a, b], [c, d]) => dot(unit(a.leg), unit(b.leg)) - dot(unit(c.leg), unit(d.leg)));
  if (!pair) throw new Refusal("Click on a mass where two links meet.");
  const [a, b] = pair.map(({ node }) => {
    const part = partOfNode(picture, node);
    return part === undefined ? draft.fixed(nodePosition(picture, node)) : draft.existing({ node, part });
  });
  const spring = rotarySpring(draft, 2 * Math.max(a.mass, b.mass, knee.mass), Math.hypot(...pair[0].leg));
  draft.add("bend", { a: a.attachment, at: knee.attachment, b: b.attachment, ...spring });
};

const solid = jointSolid((solid, part, a, b) => {
  const { stage } = solid;
  const { at } = part.fields;
  const knee = at && "node" in at ? stage.spot(at) : between(a, b);
  const reach = Math.min(sizeOf(stage, 30), 0.45 * distance(knee, a), 0.45 * distance(knee, b));
  const [from, to] = [a, b].map((end) => unit(minus(end, knee)));
  const normal = cross3(from, to);
  // A straight knee has no plane of its own.
  const axis = Math.hypot(...normal) > 0.2 ? unit(normal) : solid.across(from)[0];
  const sweep = Math.acos(clamp(dot(from, to), -1, 1));
  const spots = Array.from({ length: 9 }, (_, step) =>
    moved(knee, turnedBy(scaled(axis, (sweep * step) / 8), from), reach),
  );
  solid.cord(spots, 1.5 * stage.weight, rotaryWire(stage, part, 0).color);
});

const extrude: Editing["extrude"] = (bend, { note }) => {
  note("In space a bend's angle has no sign, so one that swings through straight moves otherwise.");
  return bend;
};

export default {
  drawing: { figure, solid },
  // In space its angle has no sign for a mirror to change.
  editing: {
    extrude,
    transform: (bend, { part, pose }) =>
      pose.dimensions === 3 && part.rest_angle !== undefined ? { ...bend, rest_angle: part.rest_angle } : bend,
  },
  tools: [
    {
      label: "Bend",
      icon: icon("M3 4l5 15h14M5 10a10 10 0 0 1 12.5 9", ring(8, 19, 3)),
      key: "n",
      group: "Springs",
      order: 6,
      hint: "Click on a mass where two links meet, to stiffen the knee.",
      isPlanar: true,
      gesture: "click",
      build,
    },
  ],
  preview: (preview, part) => preview.ring(preview.at(part.at), 16, false),
} satisfies PartModule;
