import { applyPalette, quantize } from "gifenc";

/**
 * At most `size` colours for some RGBA pixels, and each pixel's place among them. The commonest are kept exactly: a
 * background that is redrawn in a colour merely near its own shows the track of whatever passed over it.
 */
export function paletteFor(pixels: Uint32Array, size: number): { colors: number[][]; indices: Uint8Array } {
  const counts = new Map<number, number>();
  for (let start = 0, end = 0; start < pixels.length; start = end) {
    while (pixels[end] === pixels[start]) end++;
    counts.set(pixels[start], (counts.get(pixels[start]) ?? 0) + end - start);
  }
  const exact = [...counts].sort((a, b) => b[1] - a[1]).slice(0, counts.size <= size ? size : Math.floor(size / 2));
  const places = new Map(exact.map(([pixel], place) => [pixel, place]));
  const colors = exact.map(([pixel]) => [...new Uint8Array(Uint32Array.of(pixel).buffer, 0, 3)]);
  const others = new Uint8Array(pixels.filter((pixel) => !places.has(pixel)).buffer);
  if (others.length > 0) colors.push(...quantize(others, size - colors.length));
  const matches = others.length > 0 ? applyPalette(others, colors) : others;
  let next = 0;
  return { colors, indices: Uint8Array.from(pixels, (pixel) => places.get(pixel) ?? matches[next++]) };
}
