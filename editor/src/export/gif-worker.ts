// Takes the frames of a GIF one by one, answering each, and then a null, to which it answers with the file.
import { GIFEncoder } from "gifenc";
import { paletteFor } from "./palette";

export interface GifFrame {
  image: ImageData;
  /** In milliseconds. */
  delay: number;
}

const encoder = GIFEncoder();
const unchanged = 255;
const keepFrame = 1;
let previous: Uint32Array | undefined;

/** Only the pixels that have changed are written, each frame's with a palette of their own. */
function add({ image, delay }: GifFrame): void {
  const pixels = new Uint32Array(image.data.buffer);
  const before = previous;
  const changed = before ? pixels.filter((pixel, index) => pixel !== before[index]) : pixels;
  const { colors, indices: matches } = paletteFor(changed, unchanged);
  const indices = new Uint8Array(pixels.length);
  for (let index = 0, next = 0; index < pixels.length; index++) {
    indices[index] = pixels[index] === before?.[index] ? unchanged : matches[next++];
  }
  const palette = Array.from({ length: unchanged + 1 }, (_, index) => colors[index] ?? [0, 0, 0]);
  const options = { palette, delay, transparent: Boolean(before), transparentIndex: unchanged, dispose: keepFrame };
  encoder.writeFrame(indices, image.width, image.height, options);
  previous = pixels;
}

self.onmessage = ({ data }: MessageEvent<GifFrame | null>) => {
  if (data) add(data);
  else encoder.finish();
  postMessage(data ? null : encoder.bytes());
};
