// A plane in space, such as a flat ground, as a ruled disc under the middle of the view.

import type { Point, Projection } from "../../draw/camera";
import type { Outline } from "../../draw/figure";
import { gridStep } from "../../draw/measures";
import type { Pen } from "../../draw/pen";
import { fullTurn, polar, segment } from "../../draw/shapes";
import { squareTo } from "../../math/rotations";
import { dot, moved } from "../../math/vectors";

/** The piece of a plane that is near the middle of the view. */
export class Patch {
  private readonly axes: number[][];
  readonly centre: number[];
  readonly radius: number;

  constructor(
    private readonly projection: Projection,
    private readonly point: number[],
    private readonly normal: number[],
    share = 0.55,
  ) {
    this.axes = squareTo(normal);
    this.centre = this.under(projection.centre);
    this.radius = (share * Math.max(projection.width, projection.height)) / projection.scale;
  }

  under(point: number[]): number[] {
    return moved(point, this.normal, -dot(this.normal, moved(point, this.point, -1)));
  }

  /** Only this is picked, as the disc fills most of the view and a drag there should orbit. */
  get rim(): Outline {
    const steps = 64;
    const points = Array.from({ length: steps + 1 }, (_, step) =>
      this.at(...polar([0, 0], this.radius, (fullTurn * step) / steps)),
    );
    return { points, radius: 4 };
  }

  /** Lines fixed in the world, which fade toward the rim. */
  rule(pen: Pen, color: string, opacity: number): void {
    const step = gridStep(this.projection.scale, 36);
    for (const share of [1, 0.8, 0.6]) {
      const radius = share * this.radius;
      pen.begin();
      for (const [index, axis] of this.axes.entries()) {
        const shift = dot(axis, this.centre) % step;
        for (let line = Math.ceil((shift - radius) / step); line * step - shift < radius; line++) {
          const aside = line * step - shift;
          const half = Math.sqrt(radius ** 2 - aside ** 2);
          if (index === 0) segment(pen, this.at(aside, -half), this.at(aside, half));
          else segment(pen, this.at(-half, aside), this.at(half, aside));
        }
      }
      pen.stroke(color, pen.hairline, opacity);
    }
  }

  private at(first: number, second: number): Point {
    return this.projection.toScreen(moved(moved(this.centre, this.axes[0], first), this.axes[1], second));
  }
}
