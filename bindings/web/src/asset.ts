let lastKey = 0;

/**
 * Something that never changes and that any number of worlds may share.
 *
 * It is ordinary JavaScript data, with nothing to free. The WebAssembly builds its own copy from `source`, keeps that
 * while a world uses it, and builds it again if it is needed after that.
 */
export abstract class Asset {
  readonly #key = ++lastKey;
  /** @internal */
  readonly type: string;
  /** @internal */
  readonly source: unknown;

  /** @internal */
  protected constructor(type: string, source: unknown) {
    this.type = type;
    this.source = copyOf(source);
  }

  /** A getter, so that a copy that is sent to another thread lacks it: there it would name another asset. @internal */
  get key(): number {
    return this.#key;
  }
}

/** No definition is nested this deep, so Rust refuses whatever is, and a cycle ends here. */
const MAX_DEPTH = 6;

/** Vectors, quaternions and images often keep these behind getters. */
const INHERITED = ["x", "y", "z", "w", "width", "height", "data"];

/** A plain copy that later changes by the caller cannot reach. @internal */
export function copyOf(value: unknown, depth = 0): unknown {
  if (typeof value !== "object" || value === null || value instanceof Asset || depth > MAX_DEPTH) return value;
  if (value instanceof ArrayBuffer) return new Uint8Array(value.slice(0));
  if (value instanceof DataView) return value;
  // Not the array's own `slice`, which in Node's `Buffer` makes no copy.
  if (value instanceof Uint8Array) return new Uint8Array(value);
  if (ArrayBuffer.isView(value)) return (value as Float32Array).slice();
  if (Array.isArray(value)) return value.map((item) => copyOf(item, depth + 1));
  const inherited = INHERITED.filter((key) => key in value);
  const keys = inherited.length >= 3 ? inherited : Object.keys(value);
  return Object.fromEntries(keys.map((key) => [key, copyOf((value as Record<string, unknown>)[key], depth + 1)]));
}

/** Saved bytes, as they come from a file or from `fetch`. */
export type Bytes = Uint8Array | ArrayBuffer;
