/** What went wrong, for programs to branch on. These strings never change. */
export type ErrorCode =
  /** An argument or option is of the wrong kind, unknown, or cannot be met. */
  | "INVALID_ARGUMENT"
  /** A file is damaged, or is not a tokenizer at all. */
  | "INVALID_FILE"
  /** A well-formed file, or the runtime, asks for something that cannot be done exactly. */
  | "UNSUPPORTED"
  /** An id is not in the vocabulary. */
  | "UNKNOWN_ID"
  /** The vocabulary cannot spell a text, and has no unknown token to stand for it. */
  | "UNKNOWN_TEXT"
  /** No encoding is known for a model's name. */
  | "UNKNOWN_MODEL"
  /** An input is past one of the stated limits, or does not fit in WebAssembly's memory. */
  | "LIMIT_EXCEEDED"
  /** A tokenizer was used after `free`, or a pool after `close`. */
  | "FREED"
  /** A chat template is missing, or refused the conversation. */
  | "CHAT_TEMPLATE"
  /** The runtime will not run WebAssembly. */
  | "WASM_UNAVAILABLE"
  /** A repository, folder or file does not exist. */
  | "NOT_FOUND"
  /** A repository is private or gated, and the token does not open it. */
  | "UNAUTHORIZED"
  /** A download failed. */
  | "NETWORK"
  /** The caller's `signal` stopped the work. */
  | "ABORTED"
  /** A worker of a pool died, or could not start. */
  | "WORKER_FAILED"
  /** Reading or writing a file failed. */
  | "IO"
  /** A bug in this package. */
  | "INTERNAL";

/** Every failure of this package. Its message names the cause and, where there is one, the fix. */
export class TokenizerError extends Error {
  override readonly name = "TokenizerError";
  /** What went wrong, as a stable string. */
  readonly code: ErrorCode;
  /** The message, without the file and the option. */
  readonly reason: string;
  /** The file that is at fault, if one of several is. */
  readonly file: string | undefined;
  /** The option to set or to change, if there is one. */
  readonly option: string | undefined;

  constructor(code: ErrorCode, reason: string, details: ErrorDetails = {}) {
    const { file, option } = details;
    const isOptionUnsaid = option !== undefined && !details.namesOption;
    super(`${file ? `${file}: ` : ""}${reason}${isOptionUnsaid ? ` (see the option ${option})` : ""}`, details);
    this.code = code;
    this.reason = reason;
    this.file = file;
    this.option = option;
  }
}

/** What an error knows beyond its code and its reason. */
export interface ErrorDetails {
  cause?: unknown;
  file?: string;
  option?: string;
  /** Whether the reason spells out the option, so that the message need not. */
  namesOption?: boolean;
}

/** What the wasm modules throw. */
export type Refusal = [code: ErrorCode, reason: string, file?: string, option?: string];

/** The error for a refusal by Rust, which spells its options `max_length`. */
export function fromRefusal([code, reason, file, option]: Refusal): TokenizerError {
  const camelCase = option?.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return new TokenizerError(code, reason, { file, option: camelCase });
}
