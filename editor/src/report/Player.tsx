import type { Signal } from "@preact/signals";
import { Pause, Play } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import type { Picture } from "../engine/picture";
import { distance } from "../math/vectors";
import { formatNumber, formatQuantity } from "../plot";
import { IconButton } from "../ui";
import { useTicks } from "../ui/use-ticks";
import type { Common } from "./data";
import type { FrameBuffer } from "./frame-buffer";
import { placeOf, savedCorners, sweptCorners, visibleGain, withPoints } from "./framing";
import { Card, Choice, Magnify } from "./parts";
import { Stage } from "./Stage";

const cameras = ["Still", "Following", "Whole path"];

/** Real time if that is watchable, and else the power of ten that is. */
function speedsFor(duration: number): number[] {
  const usual = duration >= 2 && duration <= 100 ? 1 : 10 ** Math.floor(Math.log10((duration || 10) / 3));
  return [0.03, 0.1, 0.3, 1, 3, 10].map((factor) => factor * usual);
}

/** Plays the run, and both sets and follows `time`. */
export function Player({ buffer, view, time }: { buffer: FrameBuffer; view: Common["view"]; time: Signal<number> }) {
  const [start, end] = [buffer.times[0], buffer.times[buffer.times.length - 1]];
  const { size, dimensions } = buffer.layout;
  const followed = (picture: Picture) => placeOf(picture, view?.follow);
  const { maxGain, goesFar } = useMemo(
    () => ({ maxGain: visibleGain(buffer), goesFar: buffer.travel > size }),
    [buffer],
  );
  const [isPlaying, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(3);
  const [gain, setGain] = useState(1);
  const [camera, setCamera] = useState(() => {
    const leaves = !view?.camera && distance(followed(buffer.at(start)), followed(buffer.at(end))) > 3 * size;
    return goesFar && (view?.follow || leaves) ? 1 : 0;
  });
  const subject = useMemo(() => {
    const saved = savedCorners(view?.camera, dimensions);
    const reach = camera === 2 || !goesFar ? Infinity : camera === 1 || saved.length > 0 ? 0 : 2 * size;
    // What is followed may turn, or open a parachute.
    const room =
      camera === 1 ? [-size, size].map((side) => followed(buffer.at(start)).map((place) => place + side)) : [];
    return withPoints(buffer.at(start), [...saved, ...room, ...sweptCorners(buffer, gain, reach)]);
  }, [buffer, camera, gain]);

  const speeds = speedsFor(end - start);
  useTicks(isPlaying, (seconds) => {
    time.value = Math.min(end, time.value + seconds * speeds[speed]);
    if (time.value === end) setPlaying(false);
  });
  const toggle = (): void => {
    if (!isPlaying && time.value >= end) time.value = start;
    setPlaying(!isPlaying);
  };
  const tools = (
    <>
      <Magnify gain={gain} most={maxGain} onChoose={setGain} />
      {goesFar && <Choice label="Camera" choices={cameras} chosen={camera} onChoose={setCamera} />}
      <Choice label="Speed" choices={speeds.map((one) => `×${formatNumber(one)}`)} chosen={speed} onChoose={setSpeed} />
    </>
  );
  return (
    <Card title="Motion" tools={tools} caption="Links are orange in tension and blue in compression.">
      <Stage
        picture={buffer.at(time.value, gain)}
        subject={subject}
        followed={camera === 1 ? followed : undefined}
        label="The machine"
      />
      <div class="player">
        <IconButton
          class="primary"
          icon={isPlaying ? Pause : Play}
          label={isPlaying ? "Pause" : "Play"}
          onClick={toggle}
        />
        <input
          type="range"
          aria-label="Time"
          aria-valuetext={formatQuantity(time.value, "s")}
          max={1000}
          value={(1000 * (time.value - start)) / (end - start || 1)}
          onInput={(event) => {
            time.value = start + ((end - start) * event.currentTarget.valueAsNumber) / 1000;
          }}
        />
        <span role="timer">{formatQuantity(time.value, "s")}</span>
      </div>
    </Card>
  );
}
