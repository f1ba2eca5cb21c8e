// Draws meshes with three.js. One WebGL canvas serves every view on a page, since a browser allows only a few.

import {
  BufferAttribute,
  BufferGeometry,
  CircleGeometry,
  Color,
  DirectionalLight,
  DoubleSide,
  HemisphereLight,
  InstancedBufferAttribute,
  InstancedMesh,
  LineBasicMaterial,
  LineSegments,
  type Material,
  MeshBasicMaterial,
  MeshLambertMaterial,
  Mesh as Model,
  OrthographicCamera,
  Scene,
  ShadowMaterial,
  SRGBColorSpace,
  Vector3,
  WebGLRenderer,
} from "three";
import type { Mesh } from "../../draw/meshes";
import type { Piece, Strands } from "../../draw/solid";
import type { Stage } from "../../draw/stage";
import { floorsUnder } from "../../figures/space/joint";
import { clamp, dot, moved, unit, type Vector } from "../../math/vectors";
import { boundsOf, type Sphere } from "./bounds";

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

/** Lines whose buffers grow as they must. */
class Lines extends LineSegments<BufferGeometry> {
  private used = 0;

  begin(count: number): void {
    this.used = 0;
    if ((this.geometry.getAttribute("position")?.count ?? -1) < 2 * count) {
      this.geometry.dispose();
      this.geometry = new BufferGeometry();
      for (const name of ["position", "color"])
        this.geometry.setAttribute(name, new BufferAttribute(new Float32Array(9 * count + 6), 3));
    }
    for (const attribute of Object.values(this.geometry.attributes)) attribute.needsUpdate = true;
    this.geometry.setDrawRange(0, 2 * count);
    Object.assign(this, { visible: count > 0, frustumCulled: false });
  }

  addEnd(x: number, y: number, z: number, { r, g, b }: Color): void {
    const { position, color } = this.geometry.attributes;
    position.setXYZ(this.used, x, y, z);
    color.setXYZ(this.used++, r, g, b);
  }
}

class Renderer {
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly camera = new OrthographicCamera();
  private readonly sky = new HemisphereLight(0xffffff, 0xb4b4c0, 1.65);
  private readonly sun = new DirectionalLight(0xffffff, 1.05);
  private readonly lamp = new DirectionalLight(0xffffff, 1);
  private readonly shadow = new ShadowMaterial({ depthWrite: false });
  /** Only the patch of a flat ground that shadows can reach: the rest is cheaper to draw flat. */
  private readonly floor = new Model(new CircleGeometry(1, 12), this.shadow);
  private readonly edges = new Lines(undefined, new LineBasicMaterial({ vertexColors: true }));
  private readonly strands = new Lines(undefined, this.edges.material);
  private readonly materials = new Map<number, Material>();
  private models = new Map<Mesh, Map<number, InstancedMesh>>();

  constructor(readonly context: WebGL2RenderingContext) {
    this.renderer = new WebGLRenderer({ canvas: context.canvas, context });
    this.renderer.setClearAlpha(0);
    this.renderer.shadowMap.enabled = true;
    this.sun.castShadow = this.strands.castShadow = this.floor.receiveShadow = true;
    this.sun.shadow.mapSize.set(1024, 1024);
    this.lamp.position.set(-0.55, 0.25, 0.8);
    this.scene.add(this.sky, this.sun, this.sun.target, this.lamp, this.floor, this.edges, this.strands);
  }

  draw(stage: Stage, pieces: readonly Piece[], strands: readonly Strands[], zoom: number): HTMLCanvasElement {
    const { width, height } = stage.projection;
    const canvas = this.renderer.domElement;
    const most = this.renderer.capabilities.maxTextureSize;
    const [columns, rows] = [width, height].map((side) => clamp(Math.round(side * zoom), 1, most));
    if (canvas.width !== columns || canvas.height !== rows) this.renderer.setSize(columns, rows, false);
    const { casters, depth } = boundsOf(stage, pieces, strands);
    this.placeModels(pieces);
    this.placeLines(pieces, strands);
    const reach = Math.max(depth, this.placeLights(stage, casters));
    Object.assign(this.camera, { left: 0, right: width, top: 0, bottom: -height, near: -reach, far: reach });
    this.camera.updateProjectionMatrix();
    this.renderer.render(this.scene, this.camera);
    return canvas;
  }

  /** `finish` is the opacity, and is negative for what takes no light. */
  private materialFor(finish: number): Material {
    const opacity = Math.abs(finish);
    const material =
      this.materials.get(finish) ??
      new (finish < 0 ? MeshBasicMaterial : MeshLambertMaterial)({
        ...{ opacity, transparent: finish < 1, depthWrite: finish === 1, vertexColors: true },
        ...{ side: DoubleSide, forceSinglePass: true },
        // Pushed back, so that the ink on its edges shows.
        ...{ polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 },
      });
    this.materials.set(finish, material);
    return material;
  }

  /** One draw call for all the pieces that share a mesh and a finish. What is no longer drawn is freed. */
  private placeModels(pieces: readonly Piece[]): void {
    const groups = new Map<Mesh, Map<number, Piece[]>>();
    for (const piece of pieces) {
      const finishes = groups.get(piece.mesh) ?? new Map<number, Piece[]>();
      const finish = opacityOf(piece) * (piece.isUnlit ? -1 : 1);
      if (!finishes.get(finish)?.push(piece)) finishes.set(finish, [piece]);
      groups.set(piece.mesh, finishes);
    }
    const before = this.models;
    this.models = new Map();
    for (const [mesh, finishes] of groups) {
      const models = [...finishes].map(([finish, alike]) => {
        const old = before.get(mesh)?.get(finish);
        const model = old && old.instanceMatrix.count >= alike.length ? old : this.newModel(mesh, finish, alike.length);
        fill(model, alike);
        return [finish, model] as const;
      });
      this.models.set(mesh, new Map(models));
    }
    for (const [mesh, models] of before) {
      if (!this.models.has(mesh)) mesh.geometry.dispose();
      for (const [finish, model] of models)
        if (this.models.get(mesh)?.get(finish) !== model) model.removeFromParent().dispose();
    }
  }

  private newModel({ geometry, isScenery }: Mesh, finish: number, count: number): InstancedMesh {
    const capacity = Math.ceil(1.5 * count);
    const model = new InstancedMesh(geometry, this.materialFor(finish), capacity);
    model.instanceColor = new InstancedBufferAttribute(new Float32Array(3 * capacity), 3);
    this.scene.add(model);
    // A flame's fainter core is drawn over the rest of it, and after water.
    const renderOrder = finish < 0 && !isScenery ? 2 + finish : 0;
    const castShadow = finish > 0.5 && !isScenery;
    return Object.assign(model, { frustumCulled: false, receiveShadow: true, castShadow, renderOrder });
  }

  private placeLines(pieces: readonly Piece[], strands: readonly Strands[]): void {
    const inked = pieces.filter((piece) => piece.mesh.edges && opacityOf(piece) > 0.5);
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

  /** The sun is fixed in the world and nearly overhead, so a shadow tells where a thing is. Returns the floor's depth. */
  private placeLights(stage: Stage, { centre, radius }: Sphere): number {
    const toSun = unit(moved(stage.zenith, stage.seen([-0.25, 0.18, 0.2])));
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

    const under = floorsUnder(stage, centre).find(({ normal }) => dot(normal, toSun) > 0.3 && normal[2] > 0.01);
    this.floor.visible = under !== undefined && under.height < throwing / 2;
    if (!under || !this.floor.visible) return 0;
    const slant = dot(under.normal, toSun);
    this.floor.position.copy(place(moved(centre, toSun, -under.height / slant)));
    this.floor.quaternion.setFromUnitVectors(new Vector3(0, 0, 1), place(under.normal));
    this.floor.scale.setScalar(radius / slant);
    this.shadow.opacity = stage.view.theme === "dark" ? 0.5 : 0.2;
    return Math.abs(this.floor.position.z) + radius / slant;
  }
}

function fill(model: InstancedMesh, pieces: readonly Piece[]): void {
  const { instanceMatrix, instanceColor } = model;
  for (const [index, { origin, axes, color }] of pieces.entries()) {
    for (let axis = 0; axis < 3; axis++) instanceMatrix.array.set(axes[axis], 16 * index + 4 * axis);
    instanceMatrix.array.set(origin, 16 * index + 12);
    model.setColorAt(index, paintOf(color).color);
  }
  model.count = pieces.length;
  for (const attribute of [instanceMatrix, instanceColor]) if (attribute) attribute.needsUpdate = true;
}

let shared: Renderer | null | undefined;

/** Null if the browser has no WebGL 2. A context that is lost, as when a phone wakes, is replaced. */
function renderer(): Renderer | null {
  if (shared === undefined || shared?.context.isContextLost()) {
    const context = globalThis.document?.createElement("canvas").getContext("webgl2", { antialias: true });
    shared = context ? new Renderer(context) : null;
  }
  return shared;
}

export const hasWebGl = (): boolean => renderer() !== null;

export const webGlApology =
  "This browser has no WebGL 2, so it cannot show a scene in 3-D. Scenes in the plane still work.";

/** The pieces on a clear canvas, which holds them only until the next call. `zoom` is its pixels to each of the view's. */
export const rendered = (
  stage: Stage,
  pieces: readonly Piece[],
  strands: readonly Strands[],
  zoom: number,
): HTMLCanvasElement | undefined => renderer()?.draw(stage, pieces, strands, zoom);
