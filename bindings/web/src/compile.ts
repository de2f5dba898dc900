import { KkeError } from "./error.js";

/** Where WebAssembly comes from: its address, the answer to a request for it, its bytes, or the compiled module. */
export type WasmSource = string | URL | Response | ArrayBuffer | ArrayBufferView | WebAssembly.Module;

/** One of Node's own modules, or `undefined` elsewhere. Bundlers do not see it as an import. @internal */
export function nodeModule<Module>(name: string): Module | undefined {
  const { process } = globalThis as { process?: { getBuiltinModule?: (name: string) => unknown } };
  return process?.getBuiltinModule?.(name) as Module | undefined;
}

async function bytesAt(address: string): Promise<BufferSource> {
  const files = nodeModule<typeof import("node:fs/promises")>("node:fs/promises");
  if (!files || /^(https?|data|blob):/.test(address)) return bytesIn(await fetch(address));
  return files.readFile(address.startsWith("file:") ? new URL(address) : address);
}

async function bytesIn(response: Response): Promise<BufferSource> {
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  if (response.headers.get("content-type")?.startsWith("text/html")) throw new Error("the server sent a web page");
  return response.arrayBuffer();
}

/** @internal */
export async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  const address = source instanceof URL ? source.href : typeof source === "string" ? source : undefined;
  try {
    if (address !== undefined) return await WebAssembly.compile(await bytesAt(address));
    if (source instanceof Response) return await WebAssembly.compile(await bytesIn(source));
    return source instanceof WebAssembly.Module ? source : await WebAssembly.compile(source as BufferSource);
  } catch (cause) {
    const from = address === undefined ? "" : ` from ${address.slice(0, 200)}`;
    throw new KkeError("init", `kke could not load its WebAssembly${from}: ${(cause as Error).message}`, { cause });
  }
}
