import type { Asset, Bytes } from "./asset.js";
import { call, engine } from "./engine.js";

/** Assets by name. A saved file refers to these and does not copy them, so it loads only with the same ones. */
export type Assets = Readonly<Record<string, Asset>>;

const unreachable = new FinalizationRegistry<number>((key) => call("dispose", key));

/**
 * State that changes: a world, a rig or a crowd. Everything in it goes when it does.
 *
 * The garbage collector frees one that you no longer refer to. To have its memory back at once, call {@link dispose}.
 */
export abstract class Simulation {
  readonly #type: string;
  readonly #key: number;

  /** Makes the state by a call to the WebAssembly. @internal */
  protected constructor(type: string, ...args: unknown[]) {
    this.#type = type;
    this.#key = call(`${type}_new`, ...args);
    unreachable.register(this, this.#key, this);
  }

  /** @internal */
  protected call<Result>(name: string, ...args: unknown[]): Result {
    return engine().boundary.call(name, [this.#key, ...args]);
  }

  /**
   * Keeps the present state under a name, in place of any that had it. Snapshots share assets and meshes, so you can
   * take one in every frame. For a history of 600 frames, name each `frame % 600`.
   */
  snapshot(name: string | number): void {
    this.call(`${this.#type}_snapshot`, name);
  }

  /** Goes back to a snapshot, which stays. It continues bit for bit, with the handles that it had then. */
  restore(name: string | number): void {
    this.call(`${this.#type}_restore`, name);
  }

  /** Drops one snapshot, if there is such a one, or with no name all of them. */
  forget(name?: string | number): void {
    this.call(`${this.#type}_forget`, name);
  }

  /** The present state as bytes that this and every later release will load. */
  save(assets?: Assets): Uint8Array<ArrayBuffer> {
    return this.call(`${this.#type}_save`, assets);
  }

  /** Replaces the present state by a saved one, which has the handles that it had. Snapshots stay. */
  load(bytes: Bytes, assets?: Assets): this {
    this.call(`${this.#type}_load`, bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes, assets);
    return this;
  }

  /** A fingerprint of the state in 16 hex digits, the same on every machine and in Rust. */
  stateHash(): string {
    return this.call(`${this.#type}_state_hash`);
  }

  /** Frees it now, with its snapshots. Any later call but this one throws. */
  dispose(): void {
    unreachable.unregister(this);
    this.call("dispose");
  }
}
