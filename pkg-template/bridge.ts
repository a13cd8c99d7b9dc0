// Calls into the engine, and moves data in and out of its memory.

import { fromRefusal, type Refusal, TokenizerError } from "./errors.ts";
import type { Text } from "./types.ts";
import { fromUtf16 } from "./utf16.ts";
import { engine as instance } from "./wasm.ts";

export type Engine = ReturnType<typeof instance>;

/** The inbox's least size, so that it settles after the first call. */
const MIN_INBOX = 1 << 16;

/** After a call with more bytes or tokens than this, the engine's buffers are given back. */
const LARGE_CALL = 1 << 22;

/** UTF-8 takes at most so many bytes for a UTF-16 unit. */
const BYTES_PER_UNIT = 3;

/** A buffer of the engine's must be under 2 GiB. */
const MAX_IDS_BYTES = 2 ** 30;

/** The engine keeps spare room for arguments of this many bytes. */
const SMALL_ARGUMENT = 1 << 14;

const utf8 = new TextEncoder();

let connected: Engine | undefined;

/** The message of the Rust panic that is ending this call. */
let panic: string | undefined;

/** What the engine borrows from JavaScript. */
const host = {
  fromUtf16,
  notePanic(message: string) {
    panic = message;
  },
};

/** The engine, which starts on first use. */
export function engine(): Engine {
  return connected ?? connect();
}

function connect(): Engine {
  connected = instance();
  connected.connect(host);
  return connected;
}

// Views of the engine's memory. Whenever that grows they become empty, and are made anew.
const EMPTY = new Uint8Array(0);
let inbox: Uint8Array = EMPTY;
let views: ReturnType<typeof viewsOf> | undefined;
let inboxAddress = 0;
let inboxSize = 0;

/** Gives the engine's buffers back. */
export function release(): void {
  engine().releaseScratch();
  forgetInbox();
}

function forgetInbox(): void {
  inbox = EMPTY;
  inboxSize = 0;
}

/** Ends a call that made `tokens` tokens, once its results have been read. */
export function finish(tokens = 0): void {
  if (tokens > LARGE_CALL || inboxSize > BYTES_PER_UNIT * LARGE_CALL) release();
}

/** Cleans up after whatever a binding has `thrown`, and gives the error for the caller. */
export function failure(thrown: unknown): TokenizerError {
  const panicked = panic;
  panic = undefined;
  connected?.resetStack();
  const hasRunOut = connected?.recover();
  if (connected) release();
  if (thrown instanceof TokenizerError) return thrown;
  if (Array.isArray(thrown)) return fromRefusal(thrown as Refusal);
  // The host says `RangeError` when a string or an array would be too long.
  if (panicked === undefined && (hasRunOut || (thrown as Error)?.name === "RangeError")) {
    const advice = "pass less at a time, and free tokenizers that are no longer needed";
    return new TokenizerError("LIMIT_EXCEEDED", `the call ran out of memory; ${advice}`, { cause: thrown });
  }
  const bug = `this is a bug in subword; please report it (${panicked ?? thrown})`;
  return new TokenizerError("INTERNAL", bug, { cause: thrown });
}

/** Runs bindings, so that any failure is a `TokenizerError` and no large buffer stays behind. */
export function call<T>(body: (engine: Engine) => T): T {
  try {
    const result = body(engine());
    finish();
    return result;
  } catch (thrown) {
    throw failure(thrown);
  }
}

/** An inbox of at least `size` bytes. */
function inboxOf(size: number): Uint8Array {
  if (size > inboxSize || inboxSize === 0) {
    forgetInbox();
    const room = Math.max(MIN_INBOX, size < LARGE_CALL ? 2 * size : size);
    inboxAddress = engine().resizeInbox(room);
    inboxSize = room;
  }
  if (inbox.length === 0) inbox = new Uint8Array(engine().memory.buffer, inboxAddress, inboxSize);
  return inbox;
}

function tooLarge(what: string, limit: number, advice: string): TokenizerError {
  return new TokenizerError("LIMIT_EXCEEDED", `${what} over the limit of ${limit / 2 ** 20} MiB; ${advice}`);
}

/** Writes `text` at the start of the inbox as UTF-8, and gives its end. A lone surrogate becomes U+FFFD. */
export function writeText(text: Text): number {
  if (typeof text === "string" && text.length * BYTES_PER_UNIT < inbox.length)
    return utf8.encodeInto(text, inbox).written;
  return writeTexts([text])[0];
}

/** Writes `texts` back to back, and gives the end of each. Bytes that are not UTF-8 are refused. */
export function writeTexts(texts: readonly Text[]): Uint32Array {
  const ends = writeUnchecked(texts);
  for (let i = 0; i < texts.length; i++) {
    if (typeof texts[i] !== "string") engine().checkUtf8(ends[i] - texts[i].length, ends[i]);
  }
  return ends;
}

/** The same for a binding that takes any bytes. */
export function writeUnchecked(texts: readonly Text[]): Uint32Array {
  const limit = engine().maxTextBytes();
  const refusal = () => tooLarge("the text of one call is, as UTF-8,", limit, "pass it in parts, or to encodeStream");
  let [units, most] = [0, 0];
  for (const text of texts) {
    units += text.length;
    most += typeof text === "string" ? text.length * BYTES_PER_UNIT : text.length;
  }
  if (units > limit) throw refusal();

  const { buffer, byteOffset, length } = inboxOf(Math.min(most, limit));
  const ends = new Uint32Array(texts.length);
  let end = 0;
  for (let i = 0; i < texts.length; i++) {
    const [text, room] = [texts[i], new Uint8Array(buffer, byteOffset + end, length - end)];
    if (typeof text === "string") {
      const { read, written } = utf8.encodeInto(text, room);
      if (read < text.length) throw refusal();
      end += written;
    } else {
      if (text.length > room.length) throw refusal();
      room.set(text);
      end += text.length;
    }
    ends[i] = end;
  }
  checkRoom(ends.byteLength);
  return ends;
}

/** Writes `ids` at the start of the inbox, and gives their number. */
export function writeIds(ids: Uint32Array): number {
  if (ids.byteLength > MAX_IDS_BYTES) throw tooLarge("the ids of one call are", MAX_IDS_BYTES, "pass them in parts");
  inboxOf(ids.byteLength);
  memory().u32.set(ids, inboxAddress / 4);
  return ids.length;
}

/** Goes before a binding that is given arrays or strings of so many `bytes`, since copying them in cannot refuse. */
export function checkRoom(bytes: number): void {
  if (bytes > SMALL_ARGUMENT) engine().checkRoom(bytes + SMALL_ARGUMENT);
}

/** Writes `files` back to back, and gives the end of each. The binding that reads them takes the inbox away. */
export function writeFiles(files: readonly (Uint8Array | string)[]): Uint32Array {
  const limit = engine().maxFileBytes();
  const contents = files.map((file) => {
    const content = typeof file === "string" && file.length <= limit ? utf8.encode(file) : file;
    if (typeof content === "string" || content.length > limit) throw tooLarge("a file is", limit, "is it a tokenizer?");
    return content;
  });
  const size = contents.reduce((sum, content) => sum + content.length, 0);
  if (size > 2 * limit) throw tooLarge("the files together are", 2 * limit, "pass only the tokenizer's");

  const room = inboxOf(size);
  forgetInbox();
  let end = 0;
  return Uint32Array.from(contents, (content) => {
    room.set(content, end);
    end += content.length;
    return end;
  });
}

function viewsOf(buffer: ArrayBuffer) {
  return {
    u8: new Uint8Array(buffer),
    i8: new Int8Array(buffer),
    u32: new Uint32Array(buffer),
    i32: new Int32Array(buffer),
  };
}

/** The engine's whole memory as each kind of array, good until the next call into it. */
export function memory(): ReturnType<typeof viewsOf> {
  if (!views || views.u8.length === 0) views = viewsOf(engine().memory.buffer);
  return views;
}
