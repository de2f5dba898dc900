/** The kind of cause. The message has the particulars. */
export type ErrorCode =
  /** An argument has the wrong type, or an option is unknown. */
  | "type"
  /** A value has the right type and cannot be used: a NaN, a negative size, a flat hull. */
  | "value"
  /** A handle, a snapshot or a disposed object names nothing any more. */
  | "stale"
  /** The input is larger than a stated limit. */
  | "limit"
  /** A model cannot be made breakable. */
  | "bake"
  /** A model is several things that do not touch. `splitProps` parts them. */
  | "severalThings"
  /** Saved bytes cannot be loaded. */
  | "load"
  /** A model file cannot be read. */
  | "model"
  /** The WebAssembly is not loaded, or cannot be. */
  | "init"
  /** A fault in kke, or the end of its memory. The object that was called is lost. */
  | "internal";

/** Why a call was refused. Unless its code is `internal`, the call has changed nothing. */
export class KkeError extends Error {
  override readonly name = "KkeError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}
