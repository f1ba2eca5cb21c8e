import { type Camera, orbited, type Point, Projection, panned, zoomed } from "../draw/camera";
import { fitCamera } from "../draw/fit";
import type { Picture } from "../engine/picture";
import { preventFling } from "../ui/touch";
import { type DrawOptions, defaultOptions, drawScene, type Theme, type Trails, type View } from "./scene";

/** A canvas that shows pictures, and that mouse, touch and keys pan, zoom and orbit. CSS gives it its size. */
export class Viewer {
  options: DrawOptions = { ...defaultOptions };
  trails?: Trails;
  /** Follows `data-theme` on the page unless it is set. */
  theme?: Theme;
  private picture?: Picture;
  /** What the camera frames until the user moves it. */
  private subject?: Picture;
  private camera?: Camera;
  private readonly pointers = new Map<number, Point>();
  /** Whether a finger set off across the page. One that sets off up or down scrolls it. */
  private isSideways?: boolean;
  private readonly listening = new AbortController();
  private readonly resizing = new ResizeObserver(() => this.draw());
  private readonly refine = () => this.canvas.isConnected && this.draw();
  private readonly theming = new MutationObserver(() => this.draw());

  constructor(private readonly canvas: HTMLCanvasElement) {
    const { signal } = this.listening;
    canvas.tabIndex = 0;
    canvas.style.touchAction = "pan-y";
    canvas.style.cursor = "grab";
    canvas.addEventListener("pointerdown", (event) => this.press(event), { signal });
    canvas.addEventListener("pointermove", (event) => this.drag(event), { signal });
    canvas.addEventListener("lostpointercapture", (event) => this.pointers.delete(event.pointerId), { signal });
    canvas.addEventListener("touchmove", (event) => this.isSideways && preventFling(event), { signal, passive: false });
    canvas.addEventListener("wheel", (event) => this.scroll(event), { signal, passive: false });
    canvas.addEventListener("keydown", (event) => this.type(event), { signal });
    canvas.addEventListener("dblclick", () => this.fit(), { signal });
    this.resizing.observe(canvas);
    this.theming.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  }

  /** The first picture sets the camera. */
  show(picture: Picture): void {
    this.picture = picture;
    this.subject ??= picture;
    this.draw();
  }

  /** Frames the present picture, or another. */
  fit(subject = this.picture): void {
    this.subject = subject;
    this.camera = undefined;
    this.draw();
  }

  /** Keeps a point of the world in the middle. */
  centreOn(centre: number[]): void {
    this.move(({ camera }) => ({ ...camera, centre }));
  }

  get view(): View | undefined {
    const { picture, options, trails } = this;
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!picture || width === 0 || height === 0) return undefined;
    const camera = this.camera ?? fitCamera(this.subject ?? picture, width, height);
    const theme = this.theme ?? (document.documentElement.dataset.theme === "dark" ? "dark" : "light");
    return {
      picture,
      projection: new Projection(camera, width, height, picture.layout),
      theme,
      options,
      trails,
      refine: this.refine,
    };
  }

  draw(): void {
    const { view, canvas } = this;
    const context = canvas.getContext("2d");
    if (!view || !context) return;
    const { width, height } = view.projection;
    const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    context.setTransform(across / width, 0, 0, down / height, 0, 0);
    drawScene(context, view);
  }

  dispose(): void {
    this.listening.abort();
    this.resizing.disconnect();
    this.theming.disconnect();
  }

  private move(change: (projection: Projection) => Camera): void {
    const { view } = this;
    if (view) this.camera = change(view.projection);
    this.draw();
  }

  private shift(right: number, down: number, isPan: boolean): void {
    this.move((projection) => (isPan || projection.layout.dimensions < 3 ? panned : orbited)(projection, right, down));
  }

  private press(event: PointerEvent): void {
    this.canvas.setPointerCapture(event.pointerId);
    this.isSideways = undefined;
    this.pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
  }

  private drag({ pointerId, offsetX: x, offsetY: y, shiftKey, buttons }: PointerEvent): void {
    const before = this.pointers.get(pointerId);
    if (!before) return;
    this.isSideways ??= Math.abs(x - before[0]) > Math.abs(y - before[1]);
    const other = [...this.pointers].find(([id]) => id !== pointerId)?.[1];
    this.pointers.set(pointerId, [x, y]);
    if (other) {
      const factor = Math.hypot(x - other[0], y - other[1]) / Math.hypot(before[0] - other[0], before[1] - other[1]);
      if (factor > 0 && Number.isFinite(factor)) this.move((projection) => zoomed(projection, factor, ...other));
    } else this.shift(x - before[0], y - before[1], shiftKey || buttons !== 1);
  }

  /** The wheel scrolls the page until the view has been clicked. */
  private scroll(event: WheelEvent): void {
    if (!event.ctrlKey && document.activeElement !== this.canvas) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    this.move((projection) => zoomed(projection, Math.exp(-pixels / 400), event.offsetX, event.offsetY));
  }

  private type(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const steps: Record<string, Point> = {
      ArrowLeft: [1, 0],
      ArrowRight: [-1, 0],
      ArrowUp: [0, 1],
      ArrowDown: [0, -1],
    };
    const factors: Record<string, number> = { "+": 1.25, "=": 1.25, "-": 0.8 };
    const [step, factor] = [steps[event.key], factors[event.key]];
    if (step) this.shift(30 * step[0], 30 * step[1], event.shiftKey);
    else if (factor) this.move((projection) => zoomed(projection, factor));
    else if (event.key === "0") this.fit();
    else return;
    event.preventDefault();
  }
}
