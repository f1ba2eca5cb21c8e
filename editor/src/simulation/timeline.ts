import type { Layout } from "../engine/picture";
import type { Run, RunEvent, Source } from "../engine/types";
import { type Action, type Controls, History, type Keyframe, type Limits } from "./history";
import { nextSample } from "./samples";

/** Called for the samples and events that a run passes. */
export interface Listener {
  sample(): void;
  events?(events: RunEvent[]): void;
}

export interface Mark {
  time: number;
  done: number;
  action: Action;
}

/** A run that can be wound back. */
export class Timeline {
  readonly history: History;
  controls: Controls;
  /** The latest time that it has reached. */
  head = 0;
  /** The last time at which the run was known to be valid. */
  private lastValidTime = 0;
  /** Whether the run has come straight from its start. One that is restored repeats itself only to its tolerance. */
  private isFromStart = true;
  /** Whether it has ever continued from a restored snapshot. */
  private hasBranchedFromRestore = false;
  private done = 0;
  private work = 0;
  private snapshotWork = 0;

  constructor(
    readonly run: Run,
    source: Source,
    limits?: Limits,
  ) {
    this.history = new History((snapshot) => run.forget(snapshot), limits);
    this.controls = { source, keys: {} };
    this.addKeyframe();
  }

  get isAtHead(): boolean {
    return this.run.time >= this.head && this.history.after(this.done) === undefined;
  }

  /** Makes the present the head. */
  branch(): void {
    this.history.cut(this.run.time, this.done);
    this.head = this.run.time;
    this.hasBranchedFromRestore ||= !this.isFromStart;
  }

  /** Acts now, which branches. An action that throws has changed nothing. */
  act(action: Action): void {
    const started = performance.now();
    this.apply(action);
    this.branch();
    this.history.log(this.run.time, action);
    this.done++;
    this.work += performance.now() - started;
  }

  /** The present, for `takeBack`. It is good while `action` is what was done next. */
  markBefore(action: Action): Mark {
    return { time: this.run.time, done: this.done, action };
  }

  /** Returns to just before a past action, and forgets it and all that followed. False if that is no longer possible. */
  takeBack({ time, done, action }: Mark): boolean {
    const keyframe = this.history.keyframes.findLast((one) => one.done <= done && one.time <= time);
    if (!keyframe || done >= this.done || this.history.after(done)?.action !== action) return false;
    this.restore(keyframe);
    this.travel(time, Infinity, undefined, done);
    this.branch();
    return true;
  }

  /** Goes on from the head. Returns false if the deadline came first. */
  play(to: number, deadline: number, listener: Listener): boolean {
    const started = performance.now();
    try {
      return this.travel(to, deadline, listener);
    } finally {
      this.head = this.lastValidTime;
      this.work += performance.now() - started;
    }
  }

  /** Goes to a time in the past. Returns false if the deadline came first; another call then goes on from there. */
  seek(time: number, deadline = Infinity): boolean {
    if (time < this.run.time) this.keyframeHead();
    const keyframe = this.history.keyframeBefore(time);
    const to = Math.max(time, keyframe.time);
    if (this.run.time > to || this.run.time < keyframe.time) this.restore(keyframe);
    return this.travel(to, deadline);
  }

  /** Plays the past again, as far back as `effort` milliseconds allow, and returns to the present. */
  replay(effort: number, listener: Listener): void {
    const now = this.run.time;
    this.keyframeHead();
    const keyframes = this.history.keyframes.filter(({ work }) => this.work - work <= effort);
    // If inexact, it restarts from each keyframe, or a chaotic scene would diverge from its recording.
    const isExact = !this.hasBranchedFromRestore && keyframes[0]?.time === 0;
    const stages = isExact ? keyframes.slice(0, 1) : keyframes;
    for (const [index, keyframe] of stages.entries()) {
      this.restore(keyframe);
      if (keyframe.time === 0) listener.sample();
      this.travel(stages[index + 1]?.time ?? this.head, Infinity, listener);
    }
    this.seek(now);
  }

  /** After an error, goes back to the last valid time. */
  recover(): void {
    const time = this.lastValidTime;
    const keyframe = this.history.keyframeBefore(time);
    this.restore(keyframe);
    try {
      this.travel(time, Infinity);
    } catch {
      this.restore(keyframe);
    }
  }

  /** Takes a snapshot if enough work has been done since the last to be worth one. */
  considerKeyframe(): void {
    // A snapshot loses the grip, and taking hold again is not quite the same.
    const worth = Math.max(this.controls.grip ? 1000 : 10, 20 * this.snapshotWork);
    if (this.work - this.history.last.work > worth) this.keyframeHead();
  }

  private keyframeHead(): void {
    const { last } = this.history;
    if (this.isAtHead && (last.time < this.head || last.done < this.done)) this.addKeyframe();
  }

  private addKeyframe(): void {
    const { run, controls, done, work } = this;
    const started = performance.now();
    const snapshot = run.snapshot();
    this.snapshotWork = performance.now() - started;
    this.history.add({ time: run.time, snapshot, controls, done, work, bytes: snapshotBytes(run.layout) });
  }

  private restore(keyframe: Keyframe): void {
    this.run.restore(keyframe.snapshot);
    this.controls = keyframe.controls;
    this.done = keyframe.done;
    this.lastValidTime = keyframe.time;
    this.isFromStart = keyframe.time === 0;
    if (keyframe.controls.grip) this.apply(keyframe.controls.grip);
  }

  /** Moves forward, doing again whatever the user did on the way. */
  private travel(to: number, deadline: number, listener?: Listener, mostDone = Infinity): boolean {
    const { run, history } = this;
    const actionAfter = (done: number) => (done < mostDone ? history.after(done) : undefined);
    for (let isFirst = true; ; isFirst = false) {
      let entry = actionAfter(this.done);
      for (; entry !== undefined && (entry.time <= run.time || run.stopped); entry = actionAfter(++this.done))
        this.apply(entry.action);
      if (run.time >= to || run.stopped) return true;
      const budget = deadline - performance.now();
      if (budget <= 0 && !isFirst) return false;
      const sample = listener ? nextSample(run.time, run.sample, run.until) : Infinity;
      // A stop just short of a sample would lose its row.
      const stop = Math.min(to, entry?.time ?? Infinity);
      const isSample = sample <= stop + 1e-8 * run.sample;
      const next = isSample ? sample : stop;
      const events = run.advanceTo(next, Number.isFinite(budget) ? Math.max(budget, 1) : undefined);
      listener?.events?.(events);
      if (run.stopped || (isSample && run.time >= next)) listener?.sample();
      this.lastValidTime = run.time;
    }
  }

  private apply(action: Action): void {
    const { run, controls } = this;
    switch (action.kind) {
      case "edit":
        run.edit(action.source);
        this.controls = { ...controls, source: action.source, grip: undefined };
        break;
      case "set": {
        run.set(action.parameter, action.value);
        const { [action.parameter]: _, ...others } = controls.keys;
        this.controls = { ...controls, keys: action.isHeld ? { ...others, [action.parameter]: action.value } : others };
        break;
      }
      case "grab":
        run.grab(action.node, action.point, action.lag);
        this.controls = { ...controls, grip: action };
        break;
      case "drag":
        run.drag(action.point, action.velocity);
        this.controls = { ...controls, grip: controls.grip && { ...controls.grip, point: action.point } };
        break;
      case "release":
        run.release(action.velocity);
        this.controls = { ...controls, grip: undefined };
    }
  }
}

/** A generous guess, which allows for the snapshot's keeping a model of its own alive. */
const snapshotBytes = ({ nodes, dimensions, parts, linkEnds }: Layout): number =>
  2000 + 1000 * parts.length + 60 * nodes * dimensions + 30 * linkEnds.length;
