// The few strokes that every drawing is made of, on a canvas or as SVG.

import type { Point } from "./camera";

export type Paint = [color: string, width: number, opacity: number];

interface TextStyle {
  color: string;
  size: number;
  align?: "start" | "middle" | "end";
  /** The colour of a rim that keeps the text legible over lines. */
  rim?: string;
}

export interface Pen {
  /** Multiplies the opacity of all that is drawn. */
  opacity: number;
  /** The widest line that is drawn at the speed of a hairline: one pixel of the device. */
  readonly hairline: number;
  /** An image should have this many pixels to each of the view's. */
  readonly zoom: number;
  begin(): Pen;
  move(x: number, y: number): Pen;
  line(x: number, y: number): Pen;
  curve(x1: number, y1: number, x2: number, y2: number, x: number, y: number): Pen;
  circle(x: number, y: number, radius: number): Pen;
  rectangle(x: number, y: number, width: number, height: number): Pen;
  close(): Pen;
  fill(color: string, opacity?: number): Pen;
  stroke(color: string, width: number, opacity?: number, dash?: readonly number[]): Pen;
  /** Strokes lines of many short steps, such as a coil's, with each paint in turn. */
  wires(lines: readonly Point[][], paints: readonly Paint[]): void;
  /** Covers the view. */
  image(canvas: HTMLCanvasElement, width: number, height: number): void;
  /** Centred on `y`. */
  text(text: string, x: number, y: number, style: TextStyle): void;
}

const fontFamily = "system-ui, 'Segoe UI', Roboto, 'Liberation Sans', sans-serif";
const rimWidth = 3;

export class CanvasPen implements Pen {
  opacity = 1;
  readonly hairline: number;
  readonly zoom: number;
  private fontSize = 0;

  constructor(private readonly context: CanvasRenderingContext2D) {
    this.zoom = context.getTransform().a;
    this.hairline = 0.99 / Math.max(this.zoom, 1);
    context.lineJoin = "round";
    context.textBaseline = "middle";
  }

  begin(): Pen {
    this.context.beginPath();
    return this;
  }

  move(x: number, y: number): Pen {
    this.context.moveTo(x, y);
    return this;
  }

  line(x: number, y: number): Pen {
    this.context.lineTo(x, y);
    return this;
  }

  curve(x1: number, y1: number, x2: number, y2: number, x: number, y: number): Pen {
    this.context.bezierCurveTo(x1, y1, x2, y2, x, y);
    return this;
  }

  circle(x: number, y: number, radius: number): Pen {
    if (!(radius > 0)) return this;
    this.context.moveTo(x + radius, y);
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    return this;
  }

  rectangle(x: number, y: number, width: number, height: number): Pen {
    this.context.rect(x, y, width, height);
    return this;
  }

  close(): Pen {
    this.context.closePath();
    return this;
  }

  fill(color: string, opacity = 1): Pen {
    this.context.globalAlpha = opacity * this.opacity;
    this.context.fillStyle = color;
    this.context.fill();
    return this;
  }

  stroke(color: string, width: number, opacity = 1, dash?: readonly number[]): Pen {
    const { context } = this;
    context.globalAlpha = opacity * this.opacity;
    context.strokeStyle = color;
    context.lineWidth = width;
    context.lineCap = width > 1 ? "round" : "butt";
    if (dash) context.setLineDash([...dash]);
    context.stroke();
    if (dash) context.setLineDash([]);
    return this;
  }

  /** Without a graphics card, a few hairlines side by side take a fifth of the time of one line with round joins. */
  wires(lines: readonly Point[][], paints: readonly Paint[]): void {
    const { context, hairline } = this;
    const path = new Path2D();
    for (const line of lines) {
      path.moveTo(line[0][0], line[0][1]);
      for (let index = 1; index < line.length; index++) path.lineTo(line[index][0], line[index][1]);
    }
    context.lineJoin = "bevel";
    context.lineCap = "butt";
    for (const [color, width, opacity] of paints) {
      const strands = width > hairline && width <= 2.8 * hairline ? (width > 2 * hairline ? 4 : 3) : 1;
      context.strokeStyle = color;
      context.lineWidth = strands > 1 ? hairline : width;
      // The strands overlap, so each is fainter than the whole.
      context.globalAlpha = 1 - (1 - opacity * this.opacity) ** (strands > 1 ? 0.65 : 1);
      for (let strand = 0; strand < strands; strand++) {
        const [angle, reach] = [(2 * Math.PI * strand) / strands, 0.45 * (width - context.lineWidth)];
        const [x, y] = [reach * Math.cos(angle), reach * Math.sin(angle)];
        context.translate(x, y);
        context.stroke(path);
        context.translate(-x, -y);
      }
    }
    context.lineJoin = "round";
  }

  image(canvas: HTMLCanvasElement, width: number, height: number): void {
    this.context.globalAlpha = this.opacity;
    this.context.drawImage(canvas, 0, 0, width, height);
  }

  text(text: string, x: number, y: number, { color, size, align = "start", rim }: TextStyle): void {
    const { context } = this;
    if (size !== this.fontSize) context.font = `${size}px ${fontFamily}`;
    this.fontSize = size;
    context.globalAlpha = this.opacity;
    context.textAlign = align === "middle" ? "center" : align;
    if (rim) {
      context.strokeStyle = rim;
      context.lineWidth = rimWidth;
      context.strokeText(text, x, y);
    }
    context.fillStyle = color;
    context.fillText(text, x, y);
  }
}

/** Makes any text inert in XML, and drops the characters that XML cannot hold. */
function escaped(text: string): string {
  return text
    .replace(/[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, "")
    .replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

const short = (value: number): number => Math.round(value * 100) / 100;

export class SvgPen implements Pen {
  opacity = 1;
  readonly hairline = 1;
  readonly zoom = 2;
  private path = "";
  private readonly elements: string[] = [];

  begin(): Pen {
    this.path = "";
    return this;
  }

  move(x: number, y: number): Pen {
    return this.add("M", x, y);
  }

  line(x: number, y: number): Pen {
    return this.add(this.path ? "L" : "M", x, y);
  }

  curve(...points: [number, number, number, number, number, number]): Pen {
    return this.path ? this.add("C", ...points) : this;
  }

  circle(x: number, y: number, radius: number): Pen {
    if (!(radius > 0) || !Number.isFinite(x + y + radius)) return this;
    this.move(x + radius, y);
    this.add("A", radius, radius, 0, 0, 1, x - radius, y);
    return this.add("A", radius, radius, 0, 0, 1, x + radius, y);
  }

  rectangle(x: number, y: number, width: number, height: number): Pen {
    if (!Number.isFinite(x + y + width + height)) return this;
    this.move(x, y);
    return this.add("l", width, 0, 0, height, -width, 0).close();
  }

  close(): Pen {
    return this.path ? this.add("Z") : this;
  }

  fill(color: string, opacity = 1): Pen {
    return this.emit(`fill="${escaped(color)}"`, opacity);
  }

  stroke(color: string, width: number, opacity = 1, dash?: readonly number[]): Pen {
    const dashes = dash ? ` stroke-dasharray="${dash.map(short).join(" ")}"` : "";
    return this.emit(`stroke="${escaped(color)}" stroke-width="${short(width)}"${dashes}`, opacity);
  }

  wires(lines: readonly Point[][], paints: readonly Paint[]): void {
    this.begin();
    for (const line of lines) for (const [index, point] of line.entries()) this.add(index > 0 ? "L" : "M", ...point);
    for (const paint of paints) this.stroke(...paint);
  }

  image(canvas: HTMLCanvasElement, width: number, height: number): void {
    this.elements.push(`<image width="${short(width)}" height="${short(height)}" href="${canvas.toDataURL()}"/>`);
  }

  text(text: string, x: number, y: number, { color, size, align = "start", rim }: TextStyle): void {
    if (!Number.isFinite(x + y)) return;
    const place = `x="${short(x)}" y="${short(y + 0.35 * size)}" font-size="${size}" text-anchor="${align}"`;
    const edge = rim ? ` stroke="${escaped(rim)}" stroke-width="${rimWidth}" paint-order="stroke"` : "";
    this.elements.push(`<text ${place} fill="${escaped(color)}"${edge}>${escaped(text)}</text>`);
  }

  document(width: number, height: number): string {
    const size = `width="${short(width)}" height="${short(height)}" viewBox="0 0 ${short(width)} ${short(height)}"`;
    const style = `fill="none" stroke-linecap="round" stroke-linejoin="round" font-family="${fontFamily}"`;
    return `<svg xmlns="http://www.w3.org/2000/svg" ${size} ${style}>\n${this.elements.join("\n")}\n</svg>\n`;
  }

  /** As a canvas does, it passes over a step that is not finite. */
  private add(command: string, ...numbers: number[]): Pen {
    if (numbers.every(Number.isFinite)) this.path += command + numbers.map(short).join(" ");
    return this;
  }

  private emit(paint: string, opacity: number): Pen {
    const total = short(opacity * this.opacity);
    if (this.path) this.elements.push(`<path d="${this.path}" ${paint}${total < 1 ? ` opacity="${total}"` : ""}/>`);
    return this;
  }
}
