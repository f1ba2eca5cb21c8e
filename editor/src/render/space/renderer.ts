// Draws meshes with three.js.

import {
  type BufferGeometry,
  Color,
  DirectionalLight,
  DoubleSide,
  HemisphereLight,
  LineBasicMaterial,
  MeshBasicMaterial,
  MeshLambertMaterial,
  Mesh as Model,
  OrthographicCamera,
  Scene,
  SRGBColorSpace,
  Vector3,
  WebGLRenderer,
} from "three";
import type { Mesh } from "../../draw/meshes";
import type { Piece, Strands } from "../../draw/solid";
import { matrixOf } from "../../draw/solid";
import type { Stage } from "../../draw/stage";
import { clamp, moved, unit, type Vector } from "../../math/vectors";
import { boundsOf, type Sphere } from "./bounds";
import { Lines, Merged, vertexCount } from "./buffers";
import { FloorShadows } from "./floor-shadows";

const paints = new Map<string, { color: Color; alpha: number }>();
let swatch: CanvasRenderingContext2D | null | undefined;

/** The browser reads the colour, since three.js knows only some of CSS's forms. */
function paintOf(css: string): { color: Color; alpha: number } {
  const known = paints.get(css);
  if (known) return known;
  swatch ??= document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  if (swatch) Object.assign(swatch, { globalCompositeOperation: "copy", fillStyle: css }).fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = swatch?.getImageData(0, 0, 1, 1).data ?? [128, 128, 128, 255];
  const paint = { color: new Color().setRGB(red / 255, green / 255, blue / 255, SRGBColorSpace), alpha: alpha / 255 };
  paints.set(css, paint);
  return paint;
}

/** Few levels, so that pieces share materials. */
const opacityOf = ({ opacity, color }: Piece): number => Math.round(20 * opacity * paintOf(color).alpha) / 20;

/** A mesh of more vertices, such as a terrain's, is left to the graphics card to place. */
const maxMergedVertices = 20_000;

/** A rough frame inks no body of more edges than this. A ground may have more, as they show the motion over it. */
const maxRoughEdges = 60;

function materialFor(piece: Piece): MeshLambertMaterial | MeshBasicMaterial {
  const opacity = opacityOf(piece);
  const isClear = opacity < 1 || piece.isUnlit === true;
  return new (piece.isUnlit ? MeshBasicMaterial : MeshLambertMaterial)({
    opacity,
    transparent: isClear,
    depthWrite: !isClear,
    vertexColors: true,
    side: DoubleSide,
    forceSinglePass: true,
    // Pushed back, so that the ink on its edges shows.
    polygonOffset: true,
    polygonOffsetFactor: 1,
    polygonOffsetUnits: 1,
  });
}

export class Renderer {
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly camera = new OrthographicCamera();
  private readonly sky = new HemisphereLight(0xffffff, 0xb4b4c0, 1.65);
  private readonly sun = new DirectionalLight(0xffffff, 1.05);
  private readonly lamp = new DirectionalLight(0xffffff, 1);
  private readonly floorShadows = new FloorShadows();
  private readonly edges = new Lines(undefined, new LineBasicMaterial({ vertexColors: true }));
  private readonly strands = new Lines(undefined, this.edges.material);
  private readonly merged = new Map<string, Merged>();
  private large = new Map<Mesh, Model<BufferGeometry, MeshLambertMaterial | MeshBasicMaterial>>();

  constructor(
    readonly context: WebGL2RenderingContext,
    private readonly isRough: boolean,
  ) {
    this.renderer = new WebGLRenderer({ canvas: context.canvas, context });
    this.renderer.setClearAlpha(0);
    this.renderer.shadowMap.enabled = this.sun.castShadow = !isRough;
    this.sun.shadow.mapSize.setScalar(1024);
    this.lamp.position.set(-0.3, 0.2, 0.93);
    this.scene.add(this.sky, this.sun, this.sun.target, this.lamp, this.floorShadows, this.edges, this.strands);
  }

  draw(stage: Stage, pieces: readonly Piece[], strands: readonly Strands[], zoom: number): HTMLCanvasElement {
    const { width, height } = stage.projection;
    const canvas = this.renderer.domElement;
    const most = this.renderer.capabilities.maxTextureSize;
    const [columns, rows] = [width, height].map((side) => clamp(Math.round(side * zoom), 1, most));
    if (canvas.width !== columns || canvas.height !== rows) this.renderer.setSize(columns, rows, false);
    const { casters, depth } = boundsOf(stage, pieces, strands);
    this.placeSmall(pieces.filter((piece) => vertexCount(piece) <= maxMergedVertices));
    this.placeLarge(pieces.filter((piece) => vertexCount(piece) > maxMergedVertices));
    this.placeLines(pieces, strands);
    // The sun is fixed in the world and nearly overhead, so that a shadow tells where a thing is.
    const toSun = unit(moved(stage.zenith, stage.seen([-0.25, 0.18, 0.2])));
    this.placeLights(stage, toSun, casters);
    const models = [...this.merged.values(), ...this.large.values()].filter(
      ({ visible, castShadow }) => visible && castShadow,
    );
    this.floorShadows.cast(stage, toSun, this.isRough || !this.strands.visible ? models : [...models, this.strands]);
    Object.assign(this.camera, { left: 0, right: width, top: 0, bottom: -height, near: -depth, far: depth });
    this.camera.updateProjectionMatrix();
    this.renderer.render(this.scene, this.camera);
    return canvas;
  }

  private castsShadow(piece: Piece): boolean {
    const { isScenery, isSlight } = piece.mesh;
    return opacityOf(piece) > 0.5 && !piece.isUnlit && !isScenery && !(isSlight && this.isRough);
  }

  private adopted<Kind extends Model>(model: Kind, piece: Piece): Kind {
    this.scene.add(model);
    // A flame's fainter core is drawn over the rest of it, and after water.
    const renderOrder = piece.isUnlit && !piece.mesh.isScenery ? 2 - opacityOf(piece) : 0;
    return Object.assign(model, { frustumCulled: false, receiveShadow: true, renderOrder });
  }

  /** One draw call for all the pieces that have the same finish. */
  private placeSmall(pieces: readonly Piece[]): void {
    const groups = new Map<string, Piece[]>();
    for (const piece of pieces) {
      const finish = `${opacityOf(piece)} ${piece.isUnlit} ${this.castsShadow(piece)}`;
      if (!groups.get(finish)?.push(piece)) groups.set(finish, [piece]);
    }
    for (const [finish, model] of this.merged) model.visible = groups.has(finish);
    for (const [finish, alike] of groups) {
      const model = this.merged.get(finish) ?? this.adopted(new Merged(undefined, materialFor(alike[0])), alike[0]);
      model.castShadow = this.castsShadow(alike[0]);
      model.fill(alike, ({ color }) => paintOf(color).color);
      this.merged.set(finish, model);
    }
  }

  /** What is no longer drawn is freed. */
  private placeLarge(pieces: readonly Piece[]): void {
    const before = this.large;
    this.large = new Map();
    for (const piece of pieces) {
      const model = before.get(piece.mesh) ?? this.adopted(new Model(piece.mesh.geometry, materialFor(piece)), piece);
      Object.assign(model, {
        matrixAutoUpdate: false,
        matrixWorldNeedsUpdate: true,
        castShadow: this.castsShadow(piece),
      });
      model.matrix.copy(matrixOf(piece));
      model.material.color.copy(paintOf(piece.color).color);
      this.large.set(piece.mesh, model);
    }
    for (const [mesh, model] of before) {
      if (this.large.has(mesh)) continue;
      model.removeFromParent().geometry.dispose();
      model.material.dispose();
    }
  }

  private placeLines(pieces: readonly Piece[], strands: readonly Strands[]): void {
    const isInked = ({ edges, isScenery }: Mesh) =>
      edges && (!this.isRough || edges.length < 6 * maxRoughEdges * (isScenery ? 12 : 1));
    const inked = pieces.filter((piece) => isInked(piece.mesh) && opacityOf(piece) > 0.5);
    this.edges.begin(inked.reduce((sum, { mesh }) => sum + (mesh.edges?.length ?? 0) / 6, 0));
    for (const { mesh, origin, axes, ink } of inked) {
      const [[u, v, w], { edges = [] }, { color }] = [axes, mesh, paintOf(ink)];
      for (let at = 0; at < edges.length; at += 3) {
        const along = (axis: number) =>
          origin[axis] + edges[at] * u[axis] + edges[at + 1] * v[axis] + edges[at + 2] * w[axis];
        this.edges.addEnd(along(0), along(1), along(2), color);
      }
    }
    this.strands.begin(strands.reduce((sum, { tints }) => sum + tints.length, 0));
    for (const { ends, tints, colors } of strands) {
      const palette = colors.map((css) => paintOf(css).color);
      for (let end = 0; end < 2 * tints.length; end++)
        this.strands.addEnd(ends[3 * end], ends[3 * end + 1], ends[3 * end + 2], palette[tints[end >> 1]]);
    }
  }

  private placeLights(stage: Stage, toSun: Vector, { centre, radius }: Sphere): void {
    const place = (spot: Vector) => new Vector3(...spot);
    const { width, height } = stage.projection;
    const throwing = 4 * (radius + width + height);
    this.sky.position.copy(place(stage.zenith));
    this.sun.position.copy(place(moved(centre, toSun, radius)));
    this.sun.target.position.copy(place(centre));
    const { shadow } = this.sun;
    Object.assign(shadow.camera, {
      left: -radius,
      right: radius,
      top: radius,
      bottom: -radius,
      near: 0,
      far: throwing,
    });
    shadow.camera.up.copy(place(stage.seen([1, 0.3, 0.1])));
    shadow.camera.updateProjectionMatrix();
    const texel = (2 * radius) / shadow.mapSize.x;
    Object.assign(shadow, { normalBias: 2.5 * texel, bias: (-1.5 * texel) / throwing });
  }
}
