import { batch } from "@preact/signals";
import { liveSource, partOnLine, scene, selection, sketch } from "../document/store";
import { engineModule } from "../engine/page-engine";
import type { Picture } from "../engine/picture";
import { type Failure, Remote } from "../engine/remote";
import type { Diagnostic, Source } from "../engine/types";
import { clamp } from "../math/vectors";
import { renamer, renamingsBetween } from "../model/matching";
import type { Scene } from "../model/scene";
import { PlaybackClock } from "../simulation/playback-clock";
import type { HandAction, Move, Reply, Request } from "../simulation/protocol";
import { trailPointOf } from "../simulation/trails";
import RunWorker from "../simulation/worker?worker&inline";
import { recordedOutputs } from "./plot-list";
import type { PointerPath } from "./pointer";
import * as state from "./state";

/** Milliseconds of the engine's work between frames. A run that is behind is asked again at once. */
const budget = 25;
/** A page that draws slowly cannot ask again meanwhile, so the engine may then work for longer, up to this. */
const maxBudget = 200;
/** Milliseconds without a reply, after which the run is said to be at a standstill. */
const timeout = 2000;
/** Milliseconds of work on a film, after which it can be cancelled. */
const filmBudget = 400;
const maxEvents = 2000;

export function faultOf(problems: readonly Diagnostic[], otherwise = ""): state.Fault {
  if (problems.length === 0) return { message: otherwise };
  const { line, part, field, message } = problems[0];
  const named = part === "" ? -1 : sketch.peek().layout.parts.findIndex(({ name }) => name === part);
  // A generator's nodes and links are called ID_1 and ID_link_1.
  const maker = sketch.peek().layout.parts.findIndex(({ name }) => part.startsWith(`${name}_`));
  const place = message.includes(`'${part}'`) && field === "" ? "" : [part, field].filter(Boolean).join(".");
  return {
    part: partOnLine(line) ?? [named, maker].find((index) => index >= 0),
    message: place ? `${place}: ${message}` : message.charAt(0).toUpperCase() + message.slice(1),
  };
}

/** The page's side of one run: it gathers what the user does, keeps the worker going, and publishes the replies. */
export class RunClient {
  pointer?: PointerPath;
  /** Whether to pause at the scene's `until`. */
  pausesAtUntil = false;
  /** The worker is gone, and only a new run can follow. */
  isEnded = false;
  private readonly remote = new Remote<Request, Reply>(new RunWorker(), engineModule);
  private hand: HandAction[] = [];
  /** Presses that the run has not felt for 10 ms yet. `until` is set when one is first sent. */
  private readonly taps = new Map<string, { value: number; until?: number }>();
  private lastDrag = "";
  private sent?: Source;
  private sentScene?: Scene;
  private move?: Move;
  private films: { times: number[]; resolve(pictures: Picture[]): void; reject(error: Error): void }[] = [];
  private clock?: PlaybackClock;
  private isDue = false;
  private askedAt = 0;
  private budget = budget;
  private animation = 0;

  end(): void {
    this.isEnded = true;
    cancelAnimationFrame(this.animation);
    this.remote.end();
    for (const film of this.films.splice(0)) film.reject(new Error("The run was reset."));
  }

  /** Starts the clock afresh, or stops it. */
  setClock(speed: number | undefined): void {
    this.clock = speed === undefined ? undefined : new PlaybackClock(speed);
    state.shortfall.value = undefined;
    cancelAnimationFrame(this.animation);
    if (speed === undefined) {
      this.taps.clear();
      return;
    }
    const tick = (): void => {
      this.animation = requestAnimationFrame(tick);
      if (!this.remote.isBusy) this.requestUpdate();
      else if (performance.now() - this.askedAt > timeout) state.shortfall.value = 0;
    };
    this.animation = requestAnimationFrame(tick);
  }

  /** Only the last of several that wait is made. */
  go(move: Move): void {
    this.move = move;
    this.requestUpdate();
  }

  /** The pictures at the first few of those times, perhaps none. */
  film(times: number[]): Promise<Picture[]> {
    return new Promise((resolve, reject) => {
      this.films.push({ times, resolve, reject });
      this.requestUpdate();
    });
  }

  handle(action: HandAction): void {
    this.hand.push(action);
    this.lastDrag = "";
    this.requestUpdate();
  }

  /** Makes a press count, though its key is up again before the next frame. */
  tap(parameter: string, value: number): void {
    this.taps.set(parameter, { value });
  }

  /** Simulated seconds per second, for scaling the pointer's velocity. */
  get rate(): number {
    const speed = state.speed.peek();
    return this.clock?.throttledRate || (speed === Infinity ? 1 : speed);
  }

  /** In simulated time. */
  pointerVelocity(pointer: PointerPath, now: number): number[] {
    const { rate } = this;
    return pointer.velocity(now).map((value) => value / rate);
  }

  /** Sends the pending changes as soon as the worker is free. */
  requestUpdate(): void {
    this.isDue = true;
    if (!this.remote.isBusy && !this.isEnded) void this.exchange();
  }

  private async exchange(): Promise<void> {
    const film = this.films.shift();
    const clock = this.clock;
    const move: Move | undefined = film ? { kind: "film", times: film.times } : this.nextMove();
    this.isDue = this.films.length > 0 || this.move !== undefined;
    const request = this.request(move);
    this.askedAt = performance.now();
    const answer = await this.remote.ask(request);
    this.budget = move?.kind === "play" ? clamp(0.8 * (performance.now() - this.askedAt), budget, maxBudget) : budget;
    const reply = answer && "reply" in answer ? answer.reply : undefined;
    const failure = answer && "failure" in answer ? answer.failure : reply?.failure;
    if (reply?.film) film?.resolve(reply.film);
    else film?.reject(new Error(failure ? faultOf(failure.problems, failure.message).message : "The run was reset."));
    if (this.isEnded) return;
    batch(() => {
      if (reply) this.publish(request, reply);
      if (failure) this.fail(failure, reply === undefined);
    });
    if (reply === undefined || failure) return;
    clock?.reached(reply.frame.time, performance.now(), reply.isShort);
    state.shortfall.value = this.clock?.shortfall;
    if (reply.isShort && move?.kind !== "play") this.move ??= move;
    if (this.isDue || reply.isShort) this.requestUpdate();
  }

  private nextMove(): Move | undefined {
    const { move, clock, pausesAtUntil } = this;
    this.move = undefined;
    // Playing from a scrubbed time waits for the scrub.
    if (move !== undefined || clock === undefined) return move;
    return { kind: "play", to: clock.next(state.time.peek(), performance.now()), pausesAtUntil };
  }

  private request(move: Move | undefined): Request {
    const { pointer, hand, sent } = this;
    const now = liveSource.peek();
    this.hand = [];
    this.sent = now;
    if (pointer && move?.kind === "play") {
      const velocity = this.pointerVelocity(pointer, performance.now());
      const drag: HandAction = { kind: "drag", point: pointer.point, velocity };
      if (JSON.stringify(drag) !== this.lastDrag) hand.push(drag);
      this.lastDrag = JSON.stringify(drag);
    }
    return {
      text: now === sent ? undefined : now.text,
      files: now.files === sent?.files ? undefined : now.files,
      renamings: now === sent ? undefined : this.followRenamings(),
      outputs: recordedOutputs.peek(),
      gauges: state.gauged.outputs.peek(),
      keys: this.heldKeys(move),
      trailSubjects: state.areTrailsShown.peek() ? selection.peek() : undefined,
      hand,
      isHolding: pointer !== undefined,
      move,
      // A scrub that is cut short shows a time on the way, which flickers.
      budget: move?.kind === "scrub" ? 6 * budget : move?.kind === "film" ? filmBudget : this.budget,
    };
  }

  private heldKeys(move: Move | undefined): Request["keys"] {
    const [keys, now] = [{ ...state.keysDown.peek() }, state.time.peek()];
    for (const [parameter, tap] of move?.kind === "play" ? this.taps : []) {
      tap.until ??= now + this.rate / 100;
      if (now < tap.until) keys[parameter] = tap.value;
      else this.taps.delete(parameter);
    }
    return keys;
  }

  /** Carries what has been recorded over to the parts' new names. */
  private followRenamings(): Request["renamings"] {
    const { parts } = scene.peek();
    const renamings = renamingsBetween(this.sentScene?.parts ?? parts, parts);
    this.sentScene = scene.peek();
    if (renamings.length === 0) return undefined;
    const renamed = renamer(renamings);
    const { recording } = state.results.peek();
    recording.rename(renamed);
    state.results.value = { recording };
    state.events.value = state.events.peek().map((event) => ({ ...event, part: renamed(event.part) }));
    return renamings;
  }

  private publish(request: Request, reply: Reply): void {
    const { branchedAt, frame, rows } = reply;
    const layout = reply.layout ?? state.runPicture.peek()?.layout ?? sketch.peek().layout;
    const { recording } = state.results.peek();
    // Rows that were filled in came before the branch, and reach beyond it.
    const isStale = ({ values }: Reply["rows"][number]) => branchedAt !== undefined && values[0] <= branchedAt;
    for (const some of rows.filter(isStale)) recording.add(some);
    if (branchedAt !== undefined) recording.cut(branchedAt);
    for (const some of rows) if (!isStale(some)) recording.add(some);
    if (rows.length > 0 || branchedAt !== undefined) state.results.value = { recording };
    if (reply.events.length > 0 || branchedAt !== undefined) {
      const earlier = state.events.peek().filter(({ time }) => time <= (branchedAt ?? Infinity));
      state.events.value = earlier.concat(reply.events).slice(-maxEvents);
    }
    state.runPicture.value = { layout, frame };
    if (frame.time === reply.status.to)
      for (const point of [...(reply.trail ?? []), trailPointOf({ layout, frame }, state.trailSubjects.peek())])
        state.trailBuffer.peek().add(layout, point);
    state.status.value = reply.status;
    state.readings.value = new Map(request.gauges.map((output, index) => [output, reply.readings[index]]));
    this.publishParameters(reply.changedParameters);
    if (reply.warnings) state.warnings.value = reply.warnings;
    if (reply.refusal) state.refusal.value = faultOf(reply.refusal.problems, reply.refusal.message);
    else if (request.text !== undefined) state.refusal.value = undefined;
    if (request.move !== undefined) state.ended.value = reply.ended;
    if (reply.ended) state.isPlaying.value = false;
  }

  private publishParameters(values: Reply["changedParameters"]): void {
    const [before, scene] = [state.changedParameters.peek(), this.sentScene];
    const isSame =
      before?.values.size === values.size && [...values].every(([name, value]) => before.values.get(name) === value);
    if (scene && !(isSame && before.scene === scene)) state.changedParameters.value = { values, scene };
  }

  private fail(failure: Failure, isFatal: boolean): void {
    state.fault.value = faultOf(failure.problems, failure.message);
    state.isPlaying.value = false;
    this.move = undefined;
    if (isFatal) this.end();
  }
}
