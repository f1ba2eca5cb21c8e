import { Pause, Play } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import type { Picture } from "../engine/picture";
import { furtherTurned } from "../model/orientations";
import { formatQuantity } from "../plot";
import { IconButton } from "../ui";
import { useTicks } from "../ui/use-ticks";
import { type Mode, type ModesData, unpack } from "./data";
import { type FrameBuffer, frameBufferOf } from "./frame-buffer";
import { Page } from "./Page";
import { Card, Table } from "./parts";
import { Stage } from "./Stage";
import { largest } from "./series";

const defaultAmplitude = 0.08;
const titleOf = (mode: Mode, index: number): string => `Mode ${index + 1}: ${formatQuantity(mode.frequency, "Hz")}`;

/** Returns the machine swung along a mode, by a share of its size. */
function modeAnimator(buffer: FrameBuffer, { moves, turns, rotations }: Mode): (share: number) => Picture {
  const [rest] = buffer.frames;
  if (!moves || !turns) return () => buffer.picture(rest);
  const [shape, twist] = [unpack(moves), unpack(turns)];
  const spin = rotations ? unpack(rotations) : new Float64Array();
  // A small body must not spin right round.
  const reach = Math.min(buffer.layout.size, ...[twist, spin].map((all) => 6 / Math.abs(all[largest(all)] ?? 0)));
  return (share) =>
    buffer.picture({
      ...rest,
      positions: shape.map((move) => share * reach * move),
      angles: twist.map((turn, node) => rest.angles[node] + share * reach * turn),
      rotations: furtherTurned(rest.rotations, spin, share * reach),
    });
}

function ModeAnimation({
  buffer,
  mode,
  title,
  subject,
}: {
  buffer: FrameBuffer;
  mode: Mode;
  title: string;
  subject: Picture;
}) {
  const [isPlaying, setPlaying] = useState(() => !matchMedia("(prefers-reduced-motion: reduce)").matches);
  const [phase, setPhase] = useState(0);
  const [swing, setSwing] = useState(defaultAmplitude);
  const swung = useMemo(() => modeAnimator(buffer, mode), [buffer, mode]);
  useTicks(isPlaying, (seconds) => setPhase((former) => former + 3.5 * seconds));
  return (
    <Card title={title} caption="The undamped shape. Its size and its pace are only for show.">
      <Stage
        picture={swung(swing * Math.cos(phase))}
        subject={subject}
        options={{ loads: false }}
        label="The mode's shape"
      />
      <div class="player">
        <IconButton
          class="primary"
          icon={isPlaying ? Pause : Play}
          label={isPlaying ? "Pause" : "Play"}
          onClick={() => setPlaying(!isPlaying)}
        />
        <label class="choice">
          Size
          <input
            type="range"
            max={0.25}
            step={0.002}
            value={swing}
            onInput={(event) => setSwing(event.currentTarget.valueAsNumber)}
          />
        </label>
      </div>
    </Card>
  );
}

export function ModesReport({ data }: { data: ModesData }) {
  const { modes } = data;
  const [chosen, choose] = useState(0);
  const buffer = useMemo(() => frameBufferOf(data), [data]);
  const subject = useMemo(() => buffer?.at(0), [buffer]);
  const stills = useMemo(
    () => (buffer ? modes.slice(0, 8).map((mode) => modeAnimator(buffer, mode)(defaultAmplitude)) : []),
    [buffer],
  );
  const row = (index: number) => {
    const { frequency, damped, ratio, mass, moves } = modes[index];
    const button = (
      <button type="button" class="link" aria-pressed={index === chosen} onClick={() => choose(index)}>
        Mode {index + 1}
      </button>
    );
    return [moves ? button : `Mode ${index + 1}`, frequency, 1 / frequency, damped, ratio, mass];
  };
  return (
    <Page data={data} kind="Modes">
      <div class="columns beside-table">
        {buffer && subject && modes.length > 0 && (
          <div class="sticky">
            <ModeAnimation
              buffer={buffer}
              mode={modes[chosen]}
              title={titleOf(modes[chosen], chosen)}
              subject={subject}
            />
          </div>
        )}
        <div class="stack">
          <Card title="Frequencies" caption="A modal mass is that of the shape whose largest motion is 1.">
            <Table
              heads={["<Mode", "Undamped (Hz)", "Period (s)", "Damped (Hz)", "Damping ratio", "Mass (kg)"]}
              count={modes.length}
              row={row}
              chosen={chosen}
            />
          </Card>
          {subject && stills.length > 1 && (
            <Card title="Shapes">
              <div class="stills">
                {stills.map((picture, index) => (
                  <button key={index} type="button" aria-pressed={index === chosen} onClick={() => choose(index)}>
                    <div inert>
                      <Stage picture={picture} subject={subject} options={{ loads: false, grid: false }} label="" />
                    </div>
                    {titleOf(modes[index], index)}
                  </button>
                ))}
              </div>
            </Card>
          )}
        </div>
      </div>
    </Page>
  );
}
