import type { FigureMaker } from "../../draw/figure";
import { colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { polyline } from "../../draw/shapes";
import { moved, rounded } from "../../math/vectors";
import type { Json, Part } from "../../model/scene";
import { isList } from "../../model/scene";
import type { Build } from "../../painting/draft";
import { dragged } from "../../painting/gestures";
import { aboveGround } from "../../painting/grounds";
import { icon, ring } from "../../painting/icon";
import type { PartModule } from "../module";

const figure: FigureMaker = (stage, part) => {
  const points = (part.fields.loop ?? []).map((node) => stage.at(node));
  const color = colorOf(part.fields) ?? stage.palette.gas;
  const paint = (pen: Pen) => polyline(pen.begin(), points).close().fill(color, 0.25).stroke(color, 1, 0.6);
  return points.length > 2 ? { outlines: [{ points, radius: 0, isClosed: true }], paint } : undefined;
};

/** A ring of masses round some gas, which dents by about a quarter of its radius under its own weight. */
const build: Build = (draft, from, to) => {
  const radius = Math.max(dragged(draft, from, to, 0.6 * draft.span), rounded(0.3 * draft.span));
  const bead = rounded(0.04 * draft.span, 1);
  const centre = aboveGround(draft.picture, from.point, radius + bead);
  const count = 14;
  const total = draft.massOfArea(Math.PI * radius ** 2) / 2;
  const loop = Array.from({ length: count }, (_, index) => {
    const angle = (2 * Math.PI * index) / count;
    const place = moved(centre, [Math.cos(angle), Math.sin(angle)], radius);
    return draft.particle(place, total / count, { radius: bead }, "bead").attachment;
  });
  const pressure = rounded((4 * total * draft.gravity) / radius);
  // The skin's tension is pressure · radius, which stretches it by a twentieth.
  const stiffness = rounded((20 * pressure * count) / (2 * Math.PI));
  loop.forEach((a, index) => {
    const b = loop[(index + 1) % count];
    draft.add("spring", { a, b, stiffness, damping_ratio: 0.5, num_windings: 0, solid: true }, "skin");
  });
  draft.add("gas", { loop, pressure });
};

/** Whether two neighbours in a gas's loop lose their last link. Its pressure would then throw them apart for ever. */
function isPunctured(loop: readonly Json[], parts: readonly Part[], gone: ReadonlySet<number>): boolean {
  return loop.some((name, place) => {
    const pair = [name, loop[(place + 1) % loop.length]];
    const links = [...parts.keys()].filter(
      (index) => pair.includes(parts[index].a ?? "") && pair.includes(parts[index].b ?? ""),
    );
    return links.length > 0 && links.every((index) => gone.has(index));
  });
}

export default {
  drawing: { layer: "enclosures", figure },
  editing: { goesWith: ({ loop }, parts, deleted) => isList(loop) && isPunctured(loop, parts, deleted) },
  tools: [
    {
      label: "Gas ball",
      only: "plane",
      icon: icon(`${ring(12, 12, 9)}M12 9.5V7M12 14.5V17M9.5 12H7M14.5 12H17`),
      key: "o",
      group: "Bodies",
      order: 4,
      hint: "Drag out from the centre, for a soft ball.",
      isPlanar: true,
      gesture: "drag",
      build,
    },
  ],
} satisfies PartModule;
