import { measureText } from "../../draw/measures";
import { colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { lerp } from "../../draw/shapes";
import { jointFigure, paintTie } from "../../figures/joint";
import { outputOf } from "../../model/geometry";
import type { PartModule } from "../module";

/** A dotted line between its two ends, with the distance. */
const figure = jointFigure((stage, part, a, b) => {
  const { palette, layout } = stage;
  const distance = outputOf(stage.picture, part, "distance");
  const paint = (pen: Pen) => {
    paintTie(pen, stage, a, b);
    if (distance === undefined) return;
    const color = distance < 0 ? palette.danger : (colorOf(part.fields) ?? palette.faintText);
    const text = measureText(distance, "m", Math.max(Math.abs(distance) / 100, 1e-4 * layout.size));
    pen.text(text, ...lerp(a, b), { color, size: 11, align: "middle", rim: palette.background });
  };
  return { outlines: [{ points: [a, b], radius: 2 }], overhang: 30, paint };
});

export default {
  drawing: { layer: "joints", figure, hidesSupports: true },
} satisfies PartModule;
