import { copyOf } from "./asset.js";
import { type BakeOptions, Breakable } from "./bake.js";
import { nodeModule } from "./compile.js";
import { engine } from "./engine.js";
import { KkeError } from "./error.js";
import type { MeshData } from "./values.js";
import type { Answer, Job } from "./worker.js";
import { workerSource } from "./worker-source.js";

/** How long a worker waits for another job before it ends and gives its memory back, in milliseconds. */
const IDLE_TIME = 2000;

/** A worker, in a browser or in Node. */
interface Thread {
  post(job: Job): void;
  end(): void;
}

let thread: Thread | undefined;
let idleTimer: ReturnType<typeof setTimeout> | undefined;
/** Settles the job under way. */
let settle: ((answer: Answer) => void) | undefined;
/** The end of the line of jobs. */
let lastJob: Promise<unknown> = Promise.resolve();

/** The script is in a string, so that it needs no bundler's help and also runs when kke comes from another origin. */
function startThread(): Thread {
  const fail = (cause: string): void => settle?.({ code: "internal", message: `the worker failed: ${cause}` });
  const threads = nodeModule<typeof import("node:worker_threads")>("node:worker_threads");
  if (threads) {
    const worker = new threads.Worker(workerSource, { eval: true, execArgv: [] });
    worker.on("error", (error) => fail(error.message));
    worker.on("message", (answer: Answer) => {
      worker.unref();
      settle?.(answer);
    });
    const post = (job: Job): void => {
      worker.ref();
      worker.postMessage(job);
    };
    return { post, end: () => void worker.removeAllListeners("message").terminate() };
  }
  const url = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));
  const worker = new Worker(url);
  worker.onerror = (event) => fail(event.message || "the page's security policy must allow `worker-src blob:`");
  worker.onmessage = (event: MessageEvent<Answer>) => settle?.(event.data);
  const end = (): void => {
    worker.terminate();
    URL.revokeObjectURL(url);
  };
  return { post: (job) => worker.postMessage(job), end };
}

function endThread(): void {
  thread?.end();
  thread = undefined;
}

async function run(job: Job, signal: AbortSignal | undefined): Promise<Breakable> {
  signal?.throwIfAborted();
  clearTimeout(idleTimer);
  const abort = (): void => settle?.({ code: "internal", message: "aborted" });
  signal?.addEventListener("abort", abort);
  const answer = await new Promise<Answer>((resolve) => {
    settle = resolve;
    (thread ??= startThread()).post(job);
  }).catch((error: Error): Answer => {
    endThread();
    return { code: "type", message: `the arguments cannot be sent to a worker: ${error.message}` };
  });
  signal?.removeEventListener("abort", abort);

  idleTimer = setTimeout(endThread, IDLE_TIME);
  (idleTimer as { unref?: () => void }).unref?.();
  if ("bytes" in answer) return Breakable.load(answer.bytes);
  if (answer.code === "internal") endThread();
  signal?.throwIfAborted();
  throw new KkeError(answer.code, answer.message);
}

/**
 * The same as `bake`, with the same result, on another thread. Jobs run one after another.
 *
 * @param control A `signal` stops the bake, also in the middle.
 */
export async function bakeInWorker(
  mesh: MeshData,
  options: BakeOptions = {},
  control: { signal?: AbortSignal } = {},
): Promise<Breakable> {
  const job = { module: engine().module, args: [copyOf(mesh), copyOf(options)] };
  const result = lastJob.then(() => run(job, control.signal));
  lastJob = result.catch(() => undefined);
  return result;
}
