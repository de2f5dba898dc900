/** What runs in the worker of `bakeInWorker`. */

import { Boundary } from "./boundary.js";
import { nodeModule } from "./compile.js";
import type { ErrorCode, KkeError } from "./error.js";

export interface Job {
  module: WebAssembly.Module;
  args: unknown[];
}

export type Answer = { bytes: Uint8Array } | { code: ErrorCode; message: string };

const port = (nodeModule<typeof import("node:worker_threads")>("node:worker_threads")?.parentPort ??
  globalThis) as unknown as MessagePort;
let boundary: Boundary | undefined;

async function run({ module, args }: Job): Promise<void> {
  try {
    boundary ??= await Boundary.start(module);
    const bytes: Uint8Array = boundary.call("bake", args);
    port.postMessage({ bytes } satisfies Answer, [bytes.buffer]);
  } catch (error) {
    const { code = "internal", message } = error as Partial<KkeError> & Error;
    port.postMessage({ code, message } satisfies Answer);
  }
}

port.addEventListener("message", (event: MessageEvent<Job>) => void run(event.data));
