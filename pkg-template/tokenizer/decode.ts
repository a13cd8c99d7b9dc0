// Ids in, text out.

import { Block } from "../block.ts";
import { call, checkRoom, finish, writeIds } from "../bridge.ts";
import { checkBoolean, checkOptions, mustBe, typeName } from "../check.ts";
import { TokenizerError } from "../errors.ts";
import { Flag } from "../generated/engine.js";
import type { Batch, DecodeOptions, DecodeStream, Ids } from "../types.ts";
import type { Handle } from "./handle.ts";

export function unknownId(id: number | bigint): TokenizerError {
  return new TokenizerError("UNKNOWN_ID", `id ${id} is not in the vocabulary`);
}

/** A whole number as an id, or `undefined` if no vocabulary could have it. */
export function toId(name: string, value: unknown): number | undefined {
  if (typeof value !== "bigint" && !Number.isInteger(value)) throw mustBe(name, "a whole number", value);
  const id = Number(value);
  return id >>> 0 === id ? id : undefined;
}

/** Stands for a number such as -100, which no vocabulary has. */
const NO_ID = 2 ** 32 - 1;

/** Any array of ids in the form that the engine takes. Whether the vocabulary has them is for it to say. */
export function toIds(ids: Ids, block?: Block): Uint32Array {
  const isView = ArrayBuffer.isView(ids);
  if (isView && typeName(ids) === "Uint32Array") return ids as Uint32Array;
  if (!Array.isArray(ids) && !(isView && "length" in ids)) throw mustBe("ids", "an array of whole numbers", ids);
  const checked = new Uint32Array(ids.length);
  for (let i = 0; i < checked.length; i++) {
    const value: unknown = ids[i];
    const id = typeof value === "number" && value >>> 0 === value ? value : toId(`ids[${i}]`, value);
    if (id === undefined && !(block && block.flags & Flag.SkipUnknown)) throw unknownId(ids[i]);
    checked[i] = id ?? NO_ID;
  }
  return checked;
}

function decodeBlock(options: DecodeOptions | undefined): Block {
  const given = checkOptions(options, ["skipSpecialTokens", "skipUnknownIds"]);
  const { skipSpecialTokens = false, skipUnknownIds = false } = given;
  const special = checkBoolean("skipSpecialTokens", skipSpecialTokens) ? Flag.SkipSpecial : 0;
  return new Block(special | (checkBoolean("skipUnknownIds", skipUnknownIds) ? Flag.SkipUnknown : 0));
}

export function decode(handle: number, given: Ids, options?: DecodeOptions): string {
  const block = decodeBlock(options);
  const ids = toIds(given, block);
  const text = call((engine) => engine.decode(handle, block.send(), writeIds(ids)));
  finish(text.length);
  return text;
}

type Rows = Pick<Batch, "ids" | "rowStarts"> | readonly Ids[];

export function decodeBatch(handle: number, rows: Rows, options?: DecodeOptions): string[] {
  const block = decodeBlock(options);
  const [ids, ends] = Array.isArray(rows) ? joinRows(rows, block) : checkBatch(rows, block);
  const all = call((engine) => {
    const count = writeIds(ids);
    checkRoom(ends.byteLength);
    return engine.decodeRows(handle, block.send(), count, ends);
  });
  finish(all.length);
  return Array.from(ends, (end, row) => all.slice(row === 0 ? 0 : ends[row - 1], end));
}

/** All the ids, and where each row ends. */
function joinRows(given: readonly Ids[], block: Block): [Uint32Array, Uint32Array] {
  const rows = Array.from(given, (row) => toIds(row, block));
  const ids = new Uint32Array(rows.reduce((sum, row) => sum + row.length, 0));
  let end = 0;
  const ends = Uint32Array.from(rows, (row) => {
    ids.set(row, end);
    end += row.length;
    return end;
  });
  return [ids, ends];
}

function checkBatch(batch: unknown, block: Block): [Uint32Array, Uint32Array] {
  const { ids, rowStarts }: Partial<Batch> = Object(batch);
  if (!ids || !rowStarts) throw mustBe("the rows", "a batch or an array of arrays of ids", batch);
  const [all, starts] = [toIds(ids, block), toIds(rowStarts)];
  if (starts[0] !== 0 || starts.some((start, row) => start > (starts[row + 1] ?? all.length))) {
    throw new TokenizerError("INVALID_ARGUMENT", "rowStarts must rise from 0 to at most the number of ids");
  }
  return [all, starts.slice(1)];
}

export function decodeStream(handle: Handle, options?: DecodeOptions): DecodeStream {
  const [block, id] = [decodeBlock(options), handle.get()];
  const stream = call((engine) => new engine.DecodeStream(id, block.send()));
  return {
    push(given) {
      const ids = toIds(typeof given === "object" ? given : ([given] as Ids), block);
      return call(() => stream.push(handle.get(), writeIds(ids)));
    },
    flush: () => call(() => stream.flush(handle.get())),
  };
}
