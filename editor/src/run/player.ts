// The run's controls. Nothing else talks to its worker.

import { batch, computed, effect, untracked } from "@preact/signals";
import { liveSource, opening, scene, sketch, source } from "../document/store";
import { engine } from "../engine/page-engine";
import type { Picture } from "../engine/picture";
import { suitableSpeed } from "../simulation/playback-clock";
import { nextSample } from "../simulation/samples";
import { TrailBuffer } from "../simulation/trails";
import { faultOf, RunClient } from "./client";
import { recordedOutputs, resetDock } from "./plot-list";
import { PointerPath } from "./pointer";
import { Recording } from "./recording";
import * as state from "./state";

export type { Series } from "./recording";
export {
  events,
  fault,
  gauge,
  hasBegun,
  held,
  isPlaying,
  picture,
  recorded,
  speed,
  time,
  trails,
  watch,
} from "./state";

let client: RunClient | undefined;

const settings = computed(() => JSON.stringify(scene.value.run ?? {}));

/** The scene's own `until`, if it gives a good one. */
export const statedUntil = computed<number | undefined>(() => {
  const { until } = JSON.parse(settings.value);
  if (typeof until !== "string") return typeof until === "number" ? until : undefined;
  try {
    return engine.quantity(until, "s", source.value);
  } catch {
    return undefined;
  }
});

/** The client of a run that has begun; none, and a fault, if the scene has problems. */
function begin(): RunClient | undefined {
  if (client?.isEnded) reset();
  state.preview.value = undefined;
  state.fault.value = undefined;
  if (client !== undefined && state.hasBegun.peek()) return client;
  const { problems } = sketch.peek();
  if (problems.length > 0) {
    state.fault.value = faultOf(problems);
    return undefined;
  }
  client ??= new RunClient();
  client.pausesAtUntil = statedUntil.peek() !== undefined;
  state.hasBegun.value = true;
  return client;
}

/** A run that the user has interacted with does not pause at `until`. */
function markInteractive(): void {
  if (client) client.pausesAtUntil = false;
}

export function play(): void {
  if (state.ended.peek() === "stop") reset();
  if (begin()) state.isPlaying.value = true;
}

export function pause(): void {
  state.isPlaying.value = false;
}

/** To the next sample. */
export function step(): void {
  pause();
  const status = state.status.peek();
  const now = state.time.peek();
  if (status !== undefined && now < status.to) scrubTo(nextSample(now, status.sample, status.until));
  else begin()?.go({ kind: "step" });
}

export function stepBack(): void {
  const status = state.status.peek();
  if (status) scrubTo((Math.ceil(state.time.peek() / status.sample - 1e-6) - 1) * status.sample);
}

export function scrubTo(time: number): void {
  if (!state.hasBegun.peek() || client?.isEnded) return;
  pause();
  state.preview.value = undefined;
  client?.go({ kind: "scrub", to: Math.max(0, time) });
}

/** Back to the scene as drawn. The worker is replaced, so this works however stuck it is, and frees its memory. */
export function reset(): void {
  batch(() => {
    if (state.hasBegun.peek()) {
      client?.end();
      client = new RunClient();
    }
    state.isPlaying.value = state.hasBegun.value = false;
    for (const part of [state.runPicture, state.preview, state.status, state.fault, state.refusal, state.ended])
      part.value = undefined;
    state.held.value = state.changedParameters.value = undefined;
    state.keysDown.value = {};
    state.events.value = [];
    state.warnings.value = [];
    state.readings.value = new Map();
    state.results.value = { recording: new Recording() };
    state.trailBuffer.value = new TrailBuffer();
  });
}

/** Points are in the world. `time` is the pointer event's `timeStamp`, which a busy page does not distort. */
export function grab(node: number, point: number[], time = performance.now()): void {
  play();
  if (client === undefined || !state.isPlaying.peek()) return;
  markInteractive();
  client.pointer = new PointerPath(point, time);
  state.held.value = node;
  client.handle({ kind: "grab", node, point, lag: client.rate / 60 });
}

export function drag(point: number[], time = performance.now()): void {
  client?.pointer?.add(point, time);
}

export function release(time = performance.now()): void {
  const pointer = client?.pointer;
  if (client === undefined || pointer === undefined) return;
  client.pointer = undefined;
  state.held.value = undefined;
  client.handle({ kind: "release", velocity: client.pointerVelocity(pointer, time) });
}

/** Holds a parameter at a value, and plays; without a value, lets it go back to the scene's. */
export function holdParameter(name: string, value?: number): void {
  const { [name]: before, ...others } = state.keysDown.peek();
  if (before === value) return;
  state.keysDown.value = value === undefined ? others : { ...others, [name]: value };
  if (value === undefined) return;
  play();
  client?.tap(name, value);
  markInteractive();
}

/** Evenly spaced pictures, the ends included. It pauses the run, and takes it further if it has not got that far. */
export async function framesBetween(from: number, to: number, count: number, signal: AbortSignal): Promise<Picture[]> {
  pause();
  const times = Array.from({ length: count }, (_, index) => from + ((to - from) * index) / Math.max(1, count - 1));
  const filming = begin();
  if (!filming) throw new Error(state.fault.peek()?.message);
  const pictures: Picture[] = [];
  while (pictures.length < count) {
    signal.throwIfAborted();
    pictures.push(...(await filming.film(times.slice(pictures.length))));
  }
  return pictures;
}

export function startPlayer(): void {
  let opened: number | undefined;
  let lastSettings: string | undefined;
  effect(() => {
    const [now, nowSettings] = [opening.value, settings.value, liveSource.value];
    untracked(() => {
      if (now !== opened) {
        reset();
        resetDock();
        state.speed.value = suitableSpeed(statedUntil.value ?? 10);
      } else if (client?.isEnded) reset();
      else {
        state.fault.value = undefined;
        if (client && state.hasBegun.value) {
          client.pausesAtUntil = nowSettings !== lastSettings && statedUntil.value !== undefined;
          client.requestUpdate();
        }
      }
    });
    [opened, lastSettings] = [now, nowSettings];
  });
  effect(() => {
    const speed = state.isPlaying.value ? state.speed.value : undefined;
    untracked(() => client?.setClock(speed));
  });
  effect(() => {
    const wanted = recordedOutputs.value.length + state.gauged.outputs.value.length;
    if (wanted > 0 && state.hasBegun.peek()) untracked(() => client?.requestUpdate());
  });
  // A worker that is ready makes the first play prompt, but must not delay the first paint.
  setTimeout(() => {
    client ??= new RunClient();
  }, 300);
}
