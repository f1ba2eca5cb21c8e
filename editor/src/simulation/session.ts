import type { Layout, Picture } from "../engine/picture";
import { failureOf } from "../engine/remote";
import { type Engine, EngineError, type Run, type Source } from "../engine/types";
import { renamer } from "../model/matching";
import type { Action, Limits } from "./history";
import { nodeMatcher } from "./node-matching";
import type { Move, Reply, Request } from "./protocol";
import { RenamingLog } from "./renamings";
import { nextSample } from "./samples";
import { type Listener, type Mark, Timeline } from "./timeline";
import { TrailSampler } from "./trail-sampler";

/** The milliseconds that may be spent on the past of an output that is plotted late. */
const backfillEffort = 4000;

type Update = Omit<Reply, "frame" | "status" | "readings" | "changedParameters" | "work">;

/** The worker's side of a run. */
export class Session {
  private readonly run: Run;
  private readonly timeline: Timeline;
  private readonly gravityAtStart: number;
  private readonly gravityDatums = new WeakMap<Source, number>();
  private readonly renamings = new RenamingLog();
  /** The edits that removed links, by the scene's text before each. */
  private readonly cuts = new Map<string, Mark>();
  private readonly trailSampler: TrailSampler;
  /** The latest scene that the engine accepted, which the run takes up whenever it goes on. */
  private wanted: Source;
  private files: Source["files"];
  private recorded?: readonly string[];
  private sentLayout?: Layout;
  private sentWarnings = "[]";
  private update: Update = { rows: [], events: [], isShort: false };

  constructor(
    private readonly engine: Engine,
    source: Source,
    limits?: Limits,
  ) {
    this.wanted = source;
    this.files = source.files;
    this.run = engine.start(source);
    [this.gravityAtStart] = this.run.values(["energy.gravity"]);
    this.gravityDatums.set(source, this.gravityAtStart);
    this.timeline = new Timeline(this.run, source, limits);
    this.trailSampler = new TrailSampler(this.timeline);
  }

  answer(request: Request): Reply {
    const { run, timeline, gravityAtStart } = this;
    const started = performance.now();
    this.update = { rows: [], events: [], isShort: false };
    try {
      this.rename(request);
      this.watch(request.outputs);
      this.applyInputs(request);
      if (request.move) this.move(request.move, request, performance.now() + request.budget);
      timeline.considerKeyframe();
    } catch (error) {
      if (!(error instanceof EngineError)) throw error;
      this.update.failure = failureOf(error);
      timeline.recover();
    }
    const { layout, warnings, until, sample } = run;
    const { columns } = this;
    const gravityDatum = request.gauges.includes("energy.gravity") ? this.gravityDatum() : gravityAtStart;
    if (layout !== this.sentLayout) this.update.layout = this.sentLayout = layout;
    const warningsText = JSON.stringify(warnings);
    if (warningsText !== this.sentWarnings) this.update.warnings = warnings;
    this.sentWarnings = warningsText;
    return {
      ...this.update,
      frame: run.frame(),
      status: {
        from: timeline.history.keyframes[0].time,
        to: timeline.head,
        until,
        sample,
        columns,
        gravityAtStart,
        gravityDatum,
      },
      readings: request.gauges.length > 0 ? this.values(request.gauges) : new Float64Array(),
      changedParameters: run.changedParameters,
      work: performance.now() - started,
    };
  }

  private get columns(): readonly string[] {
    return this.renamings.presentNames(this.timeline.controls.source, this.run.columns);
  }

  private gravityDatum(): number {
    const { source } = this.timeline.controls;
    let datum = this.gravityDatums.get(source);
    if (datum !== undefined) return datum;
    try {
      const run = this.engine.start(source);
      [datum] = run.values(["energy.gravity"]);
      run.dispose();
    } catch (error) {
      // What was painted on a moving machine may not fit its start.
      if (!(error instanceof EngineError)) throw error;
      datum = this.gravityAtStart;
    }
    this.gravityDatums.set(source, datum);
    return datum;
  }

  private values(outputs: readonly string[]): Float64Array {
    return this.run.values(this.renamings.namesIn(this.timeline.controls.source, outputs));
  }

  private rename({ renamings }: Request): void {
    if (!renamings) return;
    this.renamings.add(renamings);
    this.recorded = this.recorded?.map(renamer(renamings));
  }

  /** Fills in the past of outputs that are new. */
  private watch(outputs: readonly string[]): void {
    const before = this.recorded;
    if (before !== undefined && outputs.every((output) => before.includes(output))) return;
    this.record(outputs, (listener) => this.timeline.replay(backfillEffort, { sample: listener.sample }));
  }

  private record(outputs: readonly string[], travel: (listener: Listener) => void): void {
    const { run, update } = this;
    const recorded = [...new Set([...this.columns, ...outputs])];
    const values: number[] = [];
    this.recorded = recorded;
    try {
      travel({
        sample: () => {
          const row = this.values(recorded);
          values.push(run.time);
          for (const value of row) values.push(value);
        },
        events: (events) => {
          for (const event of events) update.events.push(event);
        },
      });
    } finally {
      if (values.length > 0) update.rows.push({ outputs: recorded, values: Float64Array.from(values) });
    }
  }

  /** Applies the pointer, edits and keys to the run, if any has changed or time is to advance. */
  private applyInputs({ text, files, hand, isHolding, keys, move }: Request): void {
    const { run, timeline } = this;
    this.files = files ?? this.files;
    const accepted = this.wanted;
    if (text !== undefined && (text !== accepted.text || this.files !== accepted.files))
      this.wanted = { text, files: this.files };
    if (this.wanted !== accepted) this.renamings.mark(this.wanted);
    if (this.wanted === accepted && hand.length === 0 && move?.kind !== "play" && move?.kind !== "step") return;

    for (const action of hand) if (action.kind === "grab" || timeline.controls.grip) this.act(action);
    const { grip } = timeline.controls;
    if (grip && !isHolding) {
      const { dimensions } = run.layout;
      const velocity = [...run.frame().velocities.subarray(grip.node * dimensions, (grip.node + 1) * dimensions)];
      this.act({ kind: "release", velocity });
    }
    const isEdited = this.wanted !== timeline.controls.source && this.edit();
    if (this.wanted !== timeline.controls.source) this.wanted = timeline.controls.source;
    for (const parameter of Object.keys(timeline.controls.keys))
      if (!Object.hasOwn(keys, parameter)) this.releaseKey(parameter);
    for (const [parameter, value] of Object.entries(keys))
      if (isEdited || timeline.controls.keys[parameter] !== value)
        this.act({ kind: "set", parameter, value, isHeld: true });
  }

  private edit(): boolean {
    const { timeline, wanted } = this;
    // A link that came back now would take the present gap for its length, so the run goes back to when it was cut.
    const cut = this.cuts.get(wanted.text);
    if (cut && timeline.takeBack(cut)) this.update.branchedAt = this.run.time;
    const { layout } = this.run;
    const { grip, source } = timeline.controls;
    const mark = timeline.markBefore({ kind: "edit", source: wanted });
    if (!this.act(mark.action)) return false;
    this.cuts.delete(wanted.text);
    if (this.run.layout.linkEnds.length < layout.linkEnds.length) this.cuts.set(source.text, mark);
    const node = grip && nodeMatcher(layout, this.run.layout)(grip.node);
    if (grip && node !== undefined) this.act({ ...grip, node });
    return true;
  }

  private releaseKey(parameter: string): void {
    const { controls } = this.timeline;
    try {
      const value = this.engine.quantity(parameter, "any", controls.source);
      if (this.act({ kind: "set", parameter, value, isHeld: false })) return;
    } catch (error) {
      // An edit has removed the parameter.
      if (!(error instanceof EngineError)) throw error;
    }
    const { [parameter]: _, ...keys } = controls.keys;
    this.timeline.controls = { ...controls, keys };
  }

  private act(action: Action): boolean {
    const isBranch = !this.timeline.isAtHead;
    try {
      this.timeline.act(action);
    } catch (error) {
      if (!(error instanceof EngineError)) throw error;
      this.update.refusal = failureOf(error);
      return false;
    }
    if (isBranch) this.update.branchedAt = this.run.time;
    return true;
  }

  private move(move: Move, { outputs, trailSubjects }: Request, deadline: number): void {
    const { run, timeline, update } = this;
    if (move.kind === "scrub") update.isShort = !timeline.seek(Math.min(move.to, timeline.head), deadline);
    else if (move.kind === "film") update.film = this.film(move.times, outputs, deadline);
    else {
      if (!timeline.isAtHead) update.branchedAt = run.time;
      timeline.branch();
      const end = move.kind === "play" && move.pausesAtUntil && run.time < run.until ? run.until : Infinity;
      const to = move.kind === "play" ? move.to : nextSample(run.time, run.sample, run.until);
      this.record(outputs, (listener) => {
        const play = (time: number) => timeline.play(time, deadline, listener);
        const goal = Math.min(to, end);
        if (trailSubjects) Object.assign(update, this.trailSampler.follow(trailSubjects, goal, deadline, play));
        else update.isShort = !play(goal);
      });
      if (run.stopped) update.ended = "stop";
      else if (run.time >= end) update.ended = "until";
    }
  }

  /** It runs on past the head if need be, and comes back to the time shown. At the deadline it gives what it has. */
  private film(times: readonly number[], outputs: readonly string[], deadline: number): Picture[] {
    const { run, timeline } = this;
    const shown = run.time;
    const pictures: Picture[] = [];
    this.record(outputs, (listener) => {
      for (const time of times) {
        timeline.seek(Math.min(time, timeline.head));
        const isReached = time <= timeline.head || timeline.play(time, deadline, listener);
        timeline.considerKeyframe();
        if (isReached) pictures.push({ layout: run.layout, frame: run.frame() });
        if (!isReached || performance.now() > deadline) break;
      }
    });
    timeline.seek(shown);
    return pictures;
  }
}
