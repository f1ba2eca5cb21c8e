import { createEngine } from "./engine";
import { type Diagnostic, type Engine, EngineError } from "./types";

/** An error in a form that can be posted. A crash is of the engine itself, which is then of no more use. */
export interface Failure {
  kind: "input" | "solver" | "crash";
  message: string;
  problems: Diagnostic[];
}

export function failureOf(error: unknown): Failure {
  if (error instanceof EngineError) return { kind: error.kind, message: error.message, problems: error.problems };
  const reason = error instanceof Error ? error.message : String(error);
  return { kind: "crash", message: `The engine failed (${reason}). The scene may be too large for it.`, problems: [] };
}

/** Undefined if the worker was ended first. */
type Answer<Reply> = { reply: Reply } | { failure: Failure } | undefined;

/** The page's side of a worker that has its own engine, and answers in order. */
export class Remote<Request, Reply> {
  private readonly waiting: ((answer: Answer<Reply>) => void)[] = [];
  onProgress?: (share: number) => void;

  constructor(
    private readonly worker: Worker,
    module: WebAssembly.Module,
  ) {
    worker.onmessage = ({ data }) => ("share" in data ? this.onProgress?.(data.share) : this.waiting.shift()?.(data));
    worker.onerror = (event) => this.waiting.shift()?.({ failure: failureOf(event.message ?? "no worker started") });
    worker.postMessage(module);
  }

  get isBusy(): boolean {
    return this.waiting.length > 0;
  }

  ask(request: Request): Promise<Answer<Reply>> {
    this.worker.postMessage(request);
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  /** Works however stuck the worker is. */
  end(): void {
    this.worker.onmessage = null;
    this.worker.terminate();
    for (const resolve of this.waiting.splice(0)) resolve(undefined);
  }
}

/** The worker's side. */
export function serve<Request, Reply>(
  answer: (engine: Engine, request: Request, progress: (share: number) => void) => Reply,
  transferred: (reply: Reply) => Transferable[] = () => [],
): void {
  self.onmessage = ({ data: module }) => {
    const engine = createEngine(module);
    self.onmessage = async ({ data: request }) => {
      try {
        const reply = answer(await engine, request, (share) => postMessage({ share }));
        postMessage({ reply }, { transfer: transferred(reply) });
      } catch (error) {
        postMessage({ failure: failureOf(error) });
      }
    };
  };
}
