/** Phases in degrees, without their jumps by a whole turn. */
export function unwrapped(phases: Float64Array, magnitudes: ArrayLike<number>): Float64Array {
  const smooth = phases.slice();
  for (let index = 0; index < smooth.length; index++) {
    // Without damping it jumps by just half a turn: down at a resonance, and up again at a notch.
    const isNotch =
      index > 1 ? magnitudes[index - 1] < magnitudes[index - 2] : index === 1 && magnitudes[2] > magnitudes[1];
    const jump = smooth[index] - (smooth[index - 1] ?? 0);
    smooth[index] -= 360 * Math.round((jump + (isNotch ? -1e-3 : 1e-3)) / 360);
  }
  return smooth;
}
