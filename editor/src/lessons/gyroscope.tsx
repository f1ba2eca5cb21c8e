import { computed } from "@preact/signals";
import { sketch } from "../document/store";
import { palettes } from "../draw/palette";
import { CanvasPen } from "../draw/pen";
import { arrow, span } from "../draw/shapes";
import type { Vector } from "../math/vectors";
import { cross3, minus, moved, scaled } from "../math/vectors";
import { nodePosition, turnedWith } from "../model/geometry";
import { Plot } from "../plot";
import { countUpTo } from "../plot/numbers";
import { time, watch } from "../run/state";
import { theme } from "../ui";
import { Dial, fixed, plotHeight, Readouts, recent } from "./Bench";
import type { Lesson, LessonSession } from "./lesson";
import { numberOf, partNamed, restart } from "./lesson";
import scene from "./scenes/gyroscope.json?raw";

const pivot = [0, 0, 0.2];
/** About the axle, in kg·m². */
const inertia = 0.0016;
/** Seconds. Over less, the nodding would show in the mean rate. */
const settled = 1.5;

function begin(): LessonSession {
  const series = watch(["rotor.x", "rotor.y", "rotor.z", "rotor.wz_body"]);
  const weight = () => -numberOf("rotor", "mass") * sketch.value.layout.gravity[2];

  /** Of the run up to the time shown. The spin and the arm are those that it began with. */
  const motion = computed(() => {
    const { time: times, values } = series.value;
    const [xs, ys, zs, spins] = values;
    const count = countUpTo(times, time.value);
    let [turn, sag] = [0, 0];
    for (let row = 1; row < count; row++) {
      turn += Math.atan2(xs[row - 1] * ys[row] - ys[row - 1] * xs[row], xs[row - 1] * xs[row] + ys[row - 1] * ys[row]);
      sag = Math.max(sag, (pivot[2] - zs[row]) / xs[0]);
    }
    const [spin, arm] = [spins[0], xs[0]];
    const isCircling = count > 1 && times[count - 1] > settled && sag < 0.7;
    return {
      spin,
      arm,
      sag,
      rate: isCircling ? turn / times[count - 1] : Number.NaN,
      law: (weight() * arm) / (inertia * spin),
    };
  });

  function Readings() {
    const { time: times, values } = series.value;
    const { x, from, to } = recent(times, 5);
    const { rate, law } = motion.value;
    const curves = ["sideways", "height"].map((label, index) => ({
      label,
      unit: "m",
      x: times.subarray(from, to),
      y: values[index + 1].subarray(from, to),
    }));
    return (
      <>
        <Plot x={x} y={{ range: [-0.11, 0.22] }} height={plotHeight()} curves={curves} />
        <Readouts values={{ "It circles at": fixed(rate, 2, "rad/s"), "m·g·r / (I·ω)": fixed(law, 2, "rad/s") }} />
      </>
    );
  }

  return {
    steps: [
      {
        task: "The flywheel is held at one end of its axle, and is not spinning. Watch what its weight does.",
        insight: "Its weight makes a torque m·g·r about the pivot, and with no spin it simply falls and swings.",
        watch: () => () => motion.value.sag > 0.9 && time.value > 1,
      },
      {
        task: "Now give it a spin of 100 to 150 rad/s.",
        insight:
          "The same torque now turns its angular momentum L sideways, so it circles the stand. That is precession, at the rate m·g·r / (I·ω). The small nodding is nutation.",
        watch: () => () => motion.value.spin >= 100 && motion.value.rate > 0,
      },
      {
        task: "Will it circle faster or slower with more spin? Try 250 rad/s or more.",
        insight:
          "Slower: the torque has more angular momentum to turn. Twice the spin gives half the rate, and less nodding.",
        watch: () => () => motion.value.spin >= 250 && motion.value.rate > 0,
      },
      {
        task: "Keep that spin, and move the flywheel out to an arm of 9 cm or more.",
        insight:
          "A longer arm is a larger torque, and it circles faster in proportion. A heavier flywheel would not: I grows with m.",
        watch: () => () => motion.value.arm >= 0.09 && motion.value.rate > 0,
      },
    ],
    Bench: () => (
      <>
        <Dial parameter="spin" label="Spin ω" unit="rad/s" onEnd={restart} />
        <Dial parameter="arm" label="Arm r" unit="m" onEnd={restart} />
        <Readings />
      </>
    ),
    overlay(context, projection, shown) {
      const rotor = partNamed("rotor", shown);
      if (shown.layout.dimensions !== 3 || !rotor?.nodeCount) return;
      const { firstNode: node } = rotor;
      const centre = nodePosition(shown, node);
      const { force, velocity, accent, background } = palettes[theme.value];
      const [pen, from] = [new CanvasPen(context), projection.toScreen(centre)];
      const arrows: [string, Vector, string][] = [
        ["weight", [0, 0, -0.11], force],
        ["torque", scaled(cross3(minus(centre, pivot), [0, 0, -1]), 1.8), accent],
        [
          "L",
          scaled(turnedWith(shown, node, [0, 0, 1]), motion.value.spin > 0 ? 0.07 + motion.value.spin / 4000 : 0),
          velocity,
        ],
      ];
      for (const [label, way, color] of arrows) {
        const tip = projection.toScreen(moved(centre, way));
        if (span(from, tip) < 8) continue;
        arrow(pen, [from, tip], color, 2.5);
        pen.text(label, tip[0] + 8, tip[1] - 10, { color, size: 13, rim: background });
      }
    },
  };
}

export const gyroscope: Lesson = {
  name: "gyroscope",
  title: "Why a gyroscope stays up",
  summary: "See in 3-D why it circles and does not fall, and find the law.",
  scene,
  begin,
};
