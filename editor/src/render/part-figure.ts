// The figure of a part: its module's, or else a default that suits what it is.

import type { Figure, FigureMaker, Outline } from "../draw/figure";
import { disc, edgeWidth, faded, opacityOf, shareOf } from "../draw/figure";
import { colorOf } from "../draw/palette";
import { drawingOf, drawnAttachments } from "../draw/part-drawing";
import type { Pen } from "../draw/pen";
import { boxAround, cornersOfBox, lerp, polar, polyline } from "../draw/shapes";
import type { SolidMaker } from "../draw/solid";
import { Solid } from "../draw/solid";
import type { Stage } from "../draw/stage";
import type { PartLayout } from "../engine/picture";
import { paintTie, sizeOf } from "../figures/joint";
import { linkFigure } from "../figures/link";
import { ball } from "../figures/node";
import { addTie } from "../figures/space/joint";
import { addLink } from "../figures/space/link";
import { solidBall } from "../figures/space/node";
import { between } from "../math/vectors";
import { isGenerator, isLink, isNode } from "../model/traits";

/** Only a generator's outlines: batches.ts paints it. A large one is outlined by its box. */
const generator: FigureMaker = (stage, { firstNode, nodeCount, firstLink, linkCount }) => {
  const outlines: Outline[] = [];
  if (linkCount + nodeCount > 600) {
    const box = boxAround([]);
    for (let node = firstNode; node < firstNode + nodeCount; node++) boxAround([stage.node(node)], 0, box);
    const corners = cornersOfBox(box);
    return { outlines: [{ points: [...corners, corners[0]], radius: 0 }], paint() {} };
  }
  for (let node = firstNode; node < firstNode + nodeCount; node++) outlines.push(disc(stage.node(node), 3));
  for (let index = firstLink; index < firstLink + linkCount; index++) {
    outlines.push({ points: [0, 1].map((side) => stage.node(stage.plan.ends[2 * index + side])), radius: 3 });
  }
  return { outlines, paint() {} };
};

const link: FigureMaker = (stage, part) => (part.linkCount > 0 ? linkFigure(stage, part, part.firstLink) : undefined);

/** A hexagon in the middle of a part's attachments, with a dashed tie to each. */
const mark: FigureMaker = (stage, part) => {
  const { ends, listed } = drawnAttachments(part);
  const points = [...ends, ...listed].map((end) => stage.at(end));
  if (points.length === 0) return undefined;
  const centre = points.reduce((mean, point, index) => lerp(mean, point, 1 / (index + 1)));
  const radius = sizeOf(stage, 8);
  const corners = Array.from({ length: 6 }, (_, corner) => polar(centre, radius, (corner * Math.PI) / 3));
  const paint = (pen: Pen) => {
    for (const point of points) paintTie(pen, stage, centre, point);
    polyline(pen.begin(), corners)
      .close()
      .fill(colorOf(part.fields) ?? stage.palette.metal)
      .stroke(stage.palette.ink, edgeWidth(stage.weight));
  };
  const ties = points.map((point) => ({ points: [centre, point], radius: 0 }));
  return faded(stage, shareOf(stage, part), { outlines: [disc(centre, radius), ...ties], paint });
};

function defaultFigure(part: PartLayout): FigureMaker {
  if (isLink(part)) return link;
  if (isGenerator(part) || part.nodeCount > 1) return generator;
  return part.nodeCount > 0 ? ball : mark;
}

const solidMark: SolidMaker = (solid, part) => {
  const { stage } = solid;
  const { ends, listed } = drawnAttachments(part);
  const spots = [...ends, ...listed].map((end) => stage.spot(end));
  solid.opacity *= opacityOf(stage, shareOf(stage, part));
  if (spots.length === 0 || solid.opacity === 0) return;
  const centre = spots.reduce((mean, spot, index) => between(mean, spot, 1 / (index + 1)));
  for (const spot of spots) addTie(solid, centre, spot);
  solid.ball(centre, sizeOf(stage, 7), colorOf(part.fields) ?? stage.palette.metal);
};

const solidLink: SolidMaker = (solid, part) => part.linkCount > 0 && addLink(solid, part, part.firstLink);

const isDrawn = (stage: Stage, part: PartLayout): boolean =>
  stage.isShown(part) && !(part.nodeCount === 0 && isNode(part.type));

/** A part that is not rendered is faint. */
export const presenceOf = ({ type, fields }: PartLayout): number =>
  fields.render === false && !drawingOf(type).isNeverFaded ? 0.22 : 1;

/** While editing in space, a joint is outlined and picked through the bodies that it is in. */
export const showsThrough = ({ options }: Stage, part: PartLayout | undefined): boolean =>
  options.editing && drawingOf(part?.type ?? "").layer === "joints";

/** Its figure in space. A generator has none: it is drawn as a batch. */
export function solidOf(stage: Stage, part: PartLayout): Solid | undefined {
  if (!isDrawn(stage, part) || defaultFigure(part) === generator) return undefined;
  const solid = new Solid(stage);
  solid.opacity = presenceOf(part);
  (drawingOf(part.type).solid ?? (isLink(part) ? solidLink : part.nodeCount > 0 ? solidBall : solidMark))(solid, part);
  return solid;
}

export function figureOf(stage: Stage, part: PartLayout): Figure | undefined {
  if (!isDrawn(stage, part)) return undefined;
  const solid = stage.layout.dimensions > 2 ? solidOf(stage, part) : undefined;
  const figure = solid ?? (drawingOf(part.type).figure ?? defaultFigure(part))(stage, part);
  return figure?.outlines.length ? figure : undefined;
}
