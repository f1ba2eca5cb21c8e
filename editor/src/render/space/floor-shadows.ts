// Shadows on a flat ground are the machine's meshes, flattened onto it. That is sharp at any height, and far cheaper
// than a shadow map that is read at every pixel of the ground.

import {
  CustomBlending,
  DoubleSide,
  Group,
  LineSegments,
  Matrix4,
  MaxEquation,
  MeshBasicMaterial,
  Mesh as Model,
} from "three";
import type { Stage } from "../../draw/stage";
import { floorsUnder } from "../../figures/space/joint";
import { dot, type Vector } from "../../math/vectors";

export class FloorShadows extends Group {
  /** Drawn first, on the clear canvas. Taking the greater opacity keeps overlaps from being darker. */
  private readonly material = new MeshBasicMaterial({
    color: "black",
    side: DoubleSide,
    depthTest: false,
    depthWrite: false,
    blending: CustomBlending,
    blendEquation: MaxEquation,
  });

  cast(stage: Stage, toSun: Vector, casters: readonly (Model | LineSegments)[]): void {
    this.clear();
    const floor = floorsUnder(stage, [0, 0, 0]).find(({ normal }) => dot(normal, toSun) > 0.3 && normal[2] > 0.01);
    if (!floor) return;
    // A spot goes away from the sun by its height over this slant. Its depth no longer matters.
    const slant = dot(floor.normal, toSun);
    const row = (axis: number) =>
      [...floor.normal, floor.height].map((value, column) => Number(column === axis) - (toSun[axis] * value) / slant);
    const flattening = new Matrix4().fromArray([...row(0), ...row(1), 0, 0, 0, 0, 0, 0, 0, 1]).transpose();
    this.material.opacity = stage.view.theme === "dark" ? 0.5 : 0.2;
    for (const caster of casters) {
      const shadow = new (caster instanceof LineSegments ? LineSegments : Model)(caster.geometry, this.material);
      shadow.matrix.multiplyMatrices(flattening, caster.matrix);
      this.add(Object.assign(shadow, { matrixAutoUpdate: false, frustumCulled: false, renderOrder: -1 }));
    }
  }
}
