// `subword/collate`: batches for training language models.

import { checkBoolean, checkInteger, checkNumber, checkOptions, checkString, mustBe, typeName } from "./check.ts";
import { TokenizerError } from "./errors.ts";
import { call, checkRoom, handleOf } from "./internal.ts";
import type { Tokenizer } from "./tokenizer.ts";
import type { Batch, BatchOptions, Encoding } from "./types.ts";

export interface PackOptions extends Pick<BatchOptions, "addSpecialTokens" | "allowedSpecial" | "sample"> {
  /** Tokens in each row. */
  length: number;
  /** Follows each text, unless the template already ends with it. Default: the end token, or else `sep`. */
  separator?: string;
  /** Fills the end of the last row. Default: the pad token, or else the separator. */
  padToken?: string;
  /** Also give `wordIds`, which masking whole words needs. */
  wordIds?: boolean;
}

/** Rows that each hold as many texts as fit. `sampleIndex` has the text that each row starts in. */
export interface PackedBatch extends Batch {
  shape: [rows: number, width: number];
  /** Counts from 0 at the start of each text and of each row. */
  positionIds: Uint32Array;
  /** Numbers the texts within each row from 1, so that attention can stay within one. Padding has 0. */
  segmentIds: Uint32Array;
}

export interface MaskOptions {
  /** The same seed gives the same choices. Default: a new one for each call. */
  seed?: number;
  /** The share of tokens that the model is to predict. Default: 0.15. */
  probability?: number;
  /** The share of those that become the mask token. Default: 0.8. */
  maskShare?: number;
  /** The share of those that become a random token; the rest stay. Default: half of what `maskShare` leaves. */
  randomShare?: number;
  /** Choose all of a word's tokens or none. The batch must have `wordIds`. */
  wholeWords?: boolean;
  /** Default: the model's. */
  maskToken?: string;
}

export interface Masked {
  /** The batch's ids, with some replaced. */
  ids: Uint32Array;
  /** The original id of each chosen token, and -100 elsewhere. */
  labels: Int32Array;
}

type PackedColumns = [Uint32Array, Uint8Array, Uint8Array, Uint32Array, Uint32Array, Uint32Array, Uint32Array];

function idOf(tokenizer: Tokenizer, option: string, token: string | undefined): number {
  if (token === undefined) {
    throw new TokenizerError("INVALID_ARGUMENT", `the model names no token to use as ${option}; pass that option`);
  }
  const id = tokenizer.tokenToId(checkString(option, token));
  if (id === undefined) throw mustBe(option, "a token of the vocabulary", token);
  return id;
}

/** The engine's words are unsigned, with the same bits. */
const unsigned = (wordIds: Int32Array = new Int32Array(0)) =>
  new Uint32Array(wordIds.buffer, wordIds.byteOffset, wordIds.length);

const bytesIn = (columns: readonly ArrayBufferView[]) => columns.reduce((sum, column) => sum + column.byteLength, 0);

/** Joins `texts` into rows of `length` tokens, with the end token after each text. No token is lost. */
export function pack(tokenizer: Tokenizer, texts: readonly string[], options: PackOptions): PackedBatch {
  handleOf(tokenizer);
  const { eos, sep, pad } = tokenizer.specialTokens;
  const known = ["length", "separator", "padToken", "wordIds", "addSpecialTokens", "allowedSpecial", "sample"] as const;
  const { length, separator = eos ?? sep, padToken, wordIds = false, ...forEncoding } = checkOptions(options, known);
  const width = checkInteger("length", length, 1);
  const separatorId = idOf(tokenizer, "separator", separator);
  const padId = idOf(tokenizer, "padToken", padToken ?? pad ?? separator);
  const batch = tokenizer.encodeBatch(texts, { ...forEncoding, offsets: checkBoolean("wordIds", wordIds) });
  const rows = [batch.ids, batch.specialTokensMask, unsigned(batch.wordIds), batch.rowStarts] as const;
  const [ids, attentionMask, specialTokensMask, words, positionIds, segmentIds, sampleIndex] = call((engine) => {
    checkRoom(bytesIn(rows));
    return engine.pack(...rows, width, separatorId, padId) as PackedColumns;
  });
  return {
    ids,
    attentionMask,
    typeIds: new Uint8Array(ids.length),
    specialTokensMask,
    ...(wordIds && { wordIds: words.length > 0 ? new Int32Array(words.buffer) : new Int32Array(ids.length).fill(-1) }),
    positionIds,
    segmentIds,
    rowStarts: Uint32Array.from({ length: sampleIndex.length + 1 }, (_, row) => row * width),
    sampleIndex,
    shape: [sampleIndex.length, width],
  };
}

/** Chooses tokens for a masked language model to predict, never special or padding ones. `batch` is left as it is. */
export function maskTokens(tokenizer: Tokenizer, batch: Batch | Encoding, options?: MaskOptions): Masked {
  const handle = handleOf(tokenizer);
  if (typeName(batch?.ids) !== "Uint32Array" || typeName(batch.specialTokensMask) !== "Uint8Array") {
    throw mustBe("batch", "what encodeBatch, encodePlus or pack gave", batch);
  }
  const {
    seed = Math.floor(Math.random() * Number.MAX_SAFE_INTEGER),
    probability = 0.15,
    maskShare = 0.8,
    randomShare = (1 - maskShare) / 2,
    wholeWords = false,
    maskToken = tokenizer.specialTokens.mask,
  } = checkOptions(options, ["seed", "probability", "maskShare", "randomShare", "wholeWords", "maskToken"]);
  checkInteger("seed", seed, 0, Number.MAX_SAFE_INTEGER);
  checkNumber("probability", probability, 0, 1);
  const replaced = checkNumber("maskShare", maskShare, 0, 1) + checkNumber("randomShare", randomShare, 0, 1);
  checkNumber("maskShare + randomShare", replaced, 0, 1);
  if (checkBoolean("wholeWords", wholeWords) && !batch.wordIds) {
    const fix = "pass offsets: true to encodeBatch, or wordIds: true to pack";
    throw new TokenizerError("INVALID_ARGUMENT", `wholeWords needs a batch that has wordIds; ${fix}`);
  }
  const maskId = idOf(tokenizer, "maskToken", maskToken);
  const { specialTokensMask, wordIds, sequenceIds = new Int8Array(0) } = batch;
  const rowStarts = "rowStarts" in batch ? batch.rowStarts : Uint32Array.of(0, batch.ids.length);
  const rows = [batch.ids, specialTokensMask, unsigned(wordIds), sequenceIds, rowStarts] as const;
  const [ids, labels] = call((engine) => {
    checkRoom(bytesIn(rows));
    return engine.maskTokens(handle, ...rows, maskId, probability, maskShare, randomShare, wholeWords, seed);
  });
  return { ids, labels };
}
