/**
 * The JavaScript half of the boundary, whose other half is rust/boundary.
 *
 * A call puts its arguments in a list. Rust reads them by their places in it, checks them, and builds its result at the
 * end of the same list. Everything is copied, so no view of the module's memory outlives a call, and none can be
 * detached when that memory grows.
 */

import { type ErrorCode, KkeError } from "./error.js";

/** In the order of `Type` in rust/boundary/host.rs. */
const enum Type {
  Missing,
  Boolean,
  Number,
  String,
  List,
  Object,
  Other,
}

/** In the order of `Packed::ARRAY` in rust/boundary/flat.rs. */
const ARRAYS = [Uint8Array, Uint16Array, Uint32Array, Float32Array, Float64Array];
const LARGEST_INTEGERS = [0xff, 0xffff, 0xffffffff];

type Fields = Record<string | number, unknown>;

/** A name of Rust's, such as `max_force` or `PieceAdded`, as JavaScript has it. */
function camelCase(name: string): string {
  return name[0].toLowerCase() + name.slice(1).replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

function isList(value: object): boolean {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

function typeOf(value: unknown): Type {
  if (typeof value === "number") return Type.Number;
  if (value === undefined || value === null) return Type.Missing;
  if (typeof value === "object") return isList(value) ? Type.List : Type.Object;
  if (typeof value === "string") return Type.String;
  return typeof value === "boolean" ? Type.Boolean : Type.Other;
}

function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 40));
  if (typeof value === "bigint" || typeof value === "function") return `a ${typeof value}`;
  if (typeOf(value) === Type.List) return `a list of ${(value as unknown[]).length}`;
  if (value instanceof Promise) return "a promise";
  return typeOf(value) === Type.Object ? "an object" : String(value);
}

/** The place of the first item that an array of this kind would not hold as it is, or -1. */
function firstMisfit(list: ArrayLike<unknown>, kind: number): number {
  if (list instanceof ARRAYS[kind] || list instanceof Uint8ClampedArray) return -1;
  const largest = LARGEST_INTEGERS[kind] as number | undefined;
  for (let place = 0; place < list.length; place++) {
    const item = list[place];
    if (typeof item !== "number" || (largest && (item >>> 0 !== item || item > largest))) return place;
  }
  return -1;
}

/** One running WebAssembly module. */
export class Boundary {
  #exports!: WebAssembly.Exports;
  #memory!: WebAssembly.Memory;
  #stackPointer!: WebAssembly.Global;
  #stackTop = 0;
  readonly #values: unknown[] = [];
  /** Rust's constant strings, by address and length. */
  readonly #words = new Map<number, string>();
  readonly #encoder = new TextEncoder();
  readonly #decoder = new TextDecoder();
  #busy = false;
  /** What the call under way will throw. */
  #failure: { thrown: unknown } | undefined;

  static async start(module: WebAssembly.Module): Promise<Boundary> {
    const boundary = new Boundary();
    const { exports } = await WebAssembly.instantiate(module, { host: boundary.#imports() });
    boundary.#exports = exports;
    boundary.#memory = exports.memory as WebAssembly.Memory;
    boundary.#stackPointer = exports.__stack_pointer as WebAssembly.Global;
    boundary.#stackTop = boundary.#stackPointer.value as number;
    boundary.call("start", []);
    return boundary;
  }

  get memoryBytes(): number {
    return this.#memory.buffer.byteLength;
  }

  call<Result>(name: string, args: readonly unknown[]): Result {
    if (this.#busy) throw new KkeError("type", "a getter in the arguments of one call to kke made another");
    const values = this.#values;
    values.push(...args);
    this.#busy = true;
    try {
      (this.#exports[name] as () => void)();
    } catch (cause) {
      // A trap unwinds nothing, so the stack must be given back by hand.
      this.#stackPointer.value = this.#stackTop;
      this.#failure ??= { thrown: new KkeError("internal", `kke failed or ran out of memory in ${name}`, { cause }) };
    }
    const result = values.pop();
    const failure = this.#failure;
    while (values.length > 0) values.pop();
    this.#busy = false;
    this.#failure = undefined;
    if (failure) throw failure.thrown;
    return result as Result;
  }

  #text(address: number, length: number): string {
    return this.#decoder.decode(new Uint8Array(this.#memory.buffer, address >>> 0, length));
  }

  #word(address: number, length: number): string {
    const key = address * 64 + length;
    let word = this.#words.get(key);
    if (word === undefined) this.#words.set(key, (word = camelCase(this.#text(address, length))));
    return word;
  }

  /** A getter may throw, which must not pass through Rust. No type accepts the symbol, so the call fails there too. */
  #get(place: number, key: string | number): unknown {
    try {
      return (this.#values[place] as Fields)[key];
    } catch (thrown) {
      this.#failure ??= { thrown };
      return Symbol();
    }
  }

  #imports(): WebAssembly.ModuleImports {
    const values = this.#values;
    const add = (value: unknown): number => values.push(value) - 1;
    return {
      type_of: (place: number): Type => typeOf(values[place]),
      number: (place: number): number => Number(values[place]),
      length: (place: number): number => Math.min((values[place] as unknown[]).length, 2 ** 31 - 1),
      item: (place: number, index: number): number => add(this.#get(place, index)),
      field: (place: number, address: number, length: number): number =>
        add(this.#get(place, this.#word(address, length))),
      is_word: (place: number, address: number, length: number): boolean =>
        values[place] === this.#word(address, length),
      entries: (place: number): number => {
        const entries = Object.keys(values[place] as Fields).map((key) => [key, this.#get(place, key)]);
        return add(entries.filter(([, value]) => typeOf(value) !== Type.Missing));
      },
      key_count: (place: number): number => Object.keys(values[place] as Fields).length,
      utf8: (place: number): number => add(this.#encoder.encode(values[place] as string)),
      describe: (place: number): number => add(describe(values[place])),
      first_misfit: (place: number, kind: number): number => firstMisfit(values[place] as unknown[], kind),
      copy: (place: number, kind: number, address: number, length: number): void =>
        new ARRAYS[kind](this.#memory.buffer, address >>> 0, length).set(values[place] as number[]),

      push_missing: (): number => add(undefined),
      push_boolean: (value: number): number => add(value !== 0),
      push_number: add,
      push_word: (address: number, length: number): number => add(this.#word(address, length)),
      push_text: (address: number, length: number): number => add(this.#text(address, length)),
      push_array: (kind: number, address: number, length: number): number =>
        add(new ARRAYS[kind](this.#memory.buffer, address >>> 0, length).slice()),
      push_list: (): number => add([]),
      push_object: (): number => add({}),
      append: (): void => {
        const item = values.pop();
        (values[values.length - 1] as unknown[]).push(item);
      },
      assign: (address: number, length: number): void => {
        const item = values.pop();
        (values[values.length - 1] as Fields)[this.#word(address, length)] = item;
      },
      fail: (): void => {
        const [code, message] = values.splice(-2) as [ErrorCode, string];
        this.#failure ??= { thrown: new KkeError(code, message) };
      },
    };
  }
}
