/** The one instance of the physics module, which all worlds and assets share. */

import { Boundary } from "./boundary.js";
import { compile, type WasmSource } from "./compile.js";
import { KkeError } from "./error.js";

let running: { module: WebAssembly.Module; boundary: Boundary } | undefined;
let starting: Promise<void> | undefined;

/**
 * Loads the WebAssembly. Await it once before anything else; further calls cost nothing.
 *
 * @param source Where `kke.wasm` is, if you serve it yourself. By default it is beside this script.
 */
export function init(source?: WasmSource): Promise<void> {
  starting ??= start(source ?? new URL("./kke.wasm", import.meta.url)).catch((error: unknown) => {
    starting = undefined;
    throw error;
  });
  return starting;
}

async function start(source: WasmSource): Promise<void> {
  const module = await compile(source);
  running = { module, boundary: await Boundary.start(module) };
}

/** @internal */
export function engine(): NonNullable<typeof running> {
  if (!running) throw new KkeError("init", "kke is not loaded yet: call `await init()` first");
  return running;
}

/** @internal */
export function call<Result>(name: string, ...args: unknown[]): Result {
  return engine().boundary.call(name, args);
}

/** The size of kke's WebAssembly memory, which never shrinks, and the bytes of it that are in use. */
export function memoryUsage(): { reserved: number; used: number } {
  return { used: call("memory_used"), reserved: engine().boundary.memoryBytes };
}
