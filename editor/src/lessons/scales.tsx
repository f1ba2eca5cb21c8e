import { computed, signal } from "@preact/signals";
import { RotateCcw } from "lucide-preact";
import { parameterAddress, setAt } from "../forms/address";
import { worlds } from "../forms/Gravity";
import { QuantityField } from "../forms/QuantityField";
import { parameterValue } from "../forms/Slider";
import { nodePosition } from "../model/geometry";
import { Plot } from "../plot";
import { gauge, held, picture, watch } from "../run/player";
import { Button } from "../ui";
import { Choice, Dial, fixed, plotHeight, Readouts, recent } from "./Bench";
import { type Lesson, type LessonSession, numberOf, partNamed, restart, type Step } from "./lesson";
import { exactInk, line, stamp, stroke, write } from "./marks";
import scene from "./scenes/scales.json?raw";

const weights = { known: "500 g", A: "A", B: "B" };
/** The pan's height when it is empty, and its half width. */
const [top, reach] = [0.6, 0.25];

function placeOf(name: string, shown = picture.value): number[] {
  const part = partNamed(name, shown);
  return part ? nodePosition(shown, part.firstNode) : [Number.NaN, Number.NaN];
}

function begin(): LessonSession {
  const series = watch(["coil.extension"]);
  const readings = gauge(["coil.extension", "coil.rate"]);
  const gravity = () => -picture.value.layout.gravity[1];
  const onPan = computed(() =>
    Object.keys(weights)
      .filter((name) => Math.abs(placeOf(name)[0]) < reach && placeOf(name)[1] > placeOf("pan")[1])
      .join(),
  );
  /** Whether this weight alone rests on the pan, which has stopped moving. */
  const isWeighing = (name: string, g: number) => {
    const [extension, rate] = readings.value;
    const load = -extension * numberOf("coil", "stiffness");
    const isSteady = Math.abs(rate) < 2e-3 && Math.abs(load / (numberOf(name, "mass") * g) - 1) < 0.01;
    return onPan.value === name && held.value === undefined && gravity() === g && isSteady;
  };

  function weighing(name: string, g: number): Pick<Step, "watch" | "Extra"> {
    const isWeighed = signal(false);
    const answer = signal<number | undefined>(undefined);
    const ratio = () => (answer.value ?? Number.NaN) / numberOf(name, "mass");
    const hint = () => {
      if (Number.isNaN(ratio())) return "";
      if (!isWeighed.value) return `Weigh ${name} alone on the ${g === worlds.Moon ? "Moon" : "Earth"} first.`;
      if (Math.abs(ratio() - 1) < 0.03) return "";
      if (ratio() > 50) return "Too much. Put x in metres, and give kilograms.";
      return `${ratio() > 1 ? "Too much" : "Too little"}. Use m = k·x/g, with this world's g.`;
    };
    return {
      watch: () => () => {
        if (isWeighing(name, g) && !isWeighed.peek()) isWeighed.value = true;
        return isWeighed.value && Math.abs(ratio() - 1) < 0.03;
      },
      Extra: () => (
        <>
          <QuantityField
            label={`Mass of ${name}`}
            unit="kg"
            initial={String(answer.peek() || "")}
            isLive
            onChange={(mass) => (answer.value = mass)}
          />
          <p class="nudge">{hint()}</p>
        </>
      ),
    };
  }

  function Reading() {
    const { time, values } = series.value;
    const { x, from, to } = recent(time, 8);
    const y = values[0].slice(from, to).map((extension) => -100 * extension);
    return (
      <>
        <Readouts
          values={{
            "Squeeze x": fixed(-100 * (readings.value[0] || 0), 2, "cm"),
            "Gravity g": fixed(gravity(), 2, "m/s^2"),
          }}
        />
        <Plot
          x={x}
          y={{ range: [-5, 40] }}
          height={plotHeight()}
          curves={[{ label: "squeeze", unit: "cm", x: time.subarray(from, to), y }]}
        />
      </>
    );
  }

  return {
    steps: [
      {
        task: "Drag the 500 g weight onto the pan, and let it settle.",
        insight: "The spring gives until it pushes as hard as the weight: k·x = m·g. So the squeeze is x = m·g/k.",
        watch: () => () => isWeighing("known", gravity()),
      },
      {
        task: "Take it off, and weigh A. Work out its mass from m = k·x/g, with x in metres.",
        insight: "Right. That is all that scales do: they measure a squeeze, and assume a g.",
        ...weighing("A", worlds.Earth),
      },
      {
        task: "Leave A on the pan, and go to the Moon.",
        insight: "The squeeze is a sixth of what it was. A has the same mass, and weighs less.",
        watch: () => () => isWeighing("A", worlds.Moon),
      },
      {
        task: "Still on the Moon, weigh B alone and work out its mass.",
        insight: "Right. With the Moon's g the same formula gives the true mass. Go back to the Earth and check it.",
        ...weighing("B", worlds.Moon),
      },
    ],
    Bench: () => (
      <>
        <Choice
          label="World"
          options={{ Earth: worlds.Earth, Moon: worlds.Moon }}
          value={parameterValue("g")}
          onChoose={(g) => setAt(parameterAddress("g"), g)}
        />
        <Dial parameter="stiffness" label="Stiffness k" unit="N/m" />
        <Reading />
        <Button icon={RotateCcw} onClick={restart}>
          Put the weights back
        </Button>
      </>
    ),
    overlay(context, projection, shown) {
      if (shown.layout.dimensions !== 2) return;
      for (const [name, label] of Object.entries(weights))
        stamp(context, label, projection.toScreen(placeOf(name, shown)), 0.14 * projection.camera.scale);
      const isRoomy = projection.camera.scale > 300;
      for (let centimetres = 0; centimetres <= 50; centimetres += isRoomy ? 1 : 5) {
        const [x, y] = projection.toScreen([-reach - 0.08, top - centimetres / 100]);
        stroke(context, line([x - (centimetres % 5 ? 5 : 10), y], [x, y]));
        if (centimetres % 10 === 0) write(context, centimetres ? `${centimetres}` : "0 cm", [x - 14, y], "right");
      }
      const pointer = (across: number) => projection.toScreen([across, placeOf("pan", shown)[1]]);
      stroke(context, line(pointer(-reach - 0.08), pointer(-reach + 0.02)), exactInk(), 2);
    },
  };
}

export const scales: Lesson = {
  name: "scales",
  title: "Spring scales",
  summary: "Drag unknown weights onto the pan and read off m·g/k, on the Earth and on the Moon.",
  scene,
  begin,
};
