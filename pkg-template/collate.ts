// `subword/collate`: batches for training language models.

import type { EncodedChat } from "./chat/types.ts";
import { checkBoolean, checkInteger, checkNumber, checkOptions, checkString, mustBe, typeName } from "./check.ts";
import { TokenizerError } from "./errors.ts";
import { call, checkRoom, handleOf } from "./internal.ts";
import type { Tokenizer } from "./tokenizer.ts";
import type { Batch, BatchOptions, Encoding } from "./types.ts";

export interface PackOptions extends Pick<BatchOptions, "addSpecialTokens" | "allowedSpecial" | "sample"> {
  /** Tokens in each row. */
  length: number;
  /** Follows each text, unless the template already ends with it. Default: the end token, or else `sep`; for chats, none. */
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

/** Packed conversations, ready for fine-tuning. */
export interface PackedChats extends PackedBatch {
  /** The id of each token that the assistant wrote, and -100 elsewhere. */
  labels: Int32Array;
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

type PackedColumns = [
  Uint32Array,
  Uint8Array,
  Uint8Array,
  Uint32Array,
  Uint32Array,
  Uint32Array,
  Uint32Array,
  Int32Array,
];

function idOf(tokenizer: Tokenizer, option: string, token: string | undefined): number {
  if (token === undefined) {
    throw new TokenizerError("INVALID_ARGUMENT", `the model names no token to use as ${option}`, { option });
  }
  const id = tokenizer.tokenToId(checkString(option, token));
  if (id === undefined) throw mustBe(option, "a token of the vocabulary", token);
  return id;
}

/** The engine's words are unsigned, with the same bits. */
const unsigned = (wordIds: Int32Array = new Int32Array(0)) =>
  new Uint32Array(wordIds.buffer, wordIds.byteOffset, wordIds.length);

const bytesIn = (columns: readonly ArrayBufferView[]) => columns.reduce((sum, column) => sum + column.byteLength, 0);

/** Conversations as one batch, in which the template's own tokens count as special. */
function joinChats(chats: readonly EncodedChat[]) {
  const rowStarts = new Uint32Array(chats.length + 1);
  chats.forEach((chat, i) => {
    const length = typeName(chat?.ids) === "Uint32Array" ? chat.ids.length : -1;
    if (chat?.assistantMask?.length !== length || chat.messageIds?.length !== length) {
      throw mustBe(`texts[${i}]`, i === 0 ? "a string, or what encodeChatPlus gave" : "what encodeChatPlus gave", chat);
    }
    rowStarts[i + 1] = rowStarts[i] + length;
  });
  const size = rowStarts[chats.length];
  const [ids, specialTokensMask, assistantMask] = [new Uint32Array(size), new Uint8Array(size), new Uint8Array(size)];
  chats.forEach((chat, i) => {
    ids.set(chat.ids, rowStarts[i]);
    assistantMask.set(chat.assistantMask, rowStarts[i]);
    specialTokensMask.set(
      chat.messageIds.map((message) => Number(message < 0)),
      rowStarts[i],
    );
  });
  return { ids, specialTokensMask, assistantMask, rowStarts, wordIds: undefined };
}

/** Joins `texts` into rows of `length` tokens, with the end token after each text. No token is lost. */
export function pack(tokenizer: Tokenizer, texts: readonly string[], options: PackOptions): PackedBatch;
/** Joins what `encodeChatPlus` gave into rows of `length` tokens, with `labels` from the assistant's masks. */
export function pack(
  tokenizer: Tokenizer,
  chats: readonly EncodedChat[],
  options: Pick<PackOptions, "length" | "separator" | "padToken">,
): PackedChats;
export function pack(
  tokenizer: Tokenizer,
  texts: readonly string[] | readonly EncodedChat[],
  options: PackOptions,
): PackedBatch {
  handleOf(tokenizer);
  const areChats = Array.isArray(texts) && typeName(texts[0]) === "Object";
  const { eos, sep, pad } = tokenizer.specialTokens;
  const ofTexts = areChats ? [] : (["wordIds", "addSpecialTokens", "allowedSpecial", "sample"] as const);
  const known = ["length", "separator", "padToken", ...ofTexts] as const;
  const { length, separator, padToken, wordIds = false, ...forEncoding } = checkOptions(options, known);
  const width = checkInteger("length", length, 1);
  const end = separator ?? eos ?? sep;
  // A chat's template has closed its last turn.
  const separatorId = areChats && separator === undefined ? undefined : idOf(tokenizer, "separator", end);
  const padId = idOf(tokenizer, "padToken", padToken ?? pad ?? end);
  const offsets = checkBoolean("wordIds", wordIds);
  const batch = areChats
    ? joinChats(texts as EncodedChat[])
    : { ...tokenizer.encodeBatch(texts as string[], { ...forEncoding, offsets }), assistantMask: new Uint8Array(0) };
  const rows = [
    batch.ids,
    batch.specialTokensMask,
    unsigned(batch.wordIds),
    batch.assistantMask,
    batch.rowStarts,
  ] as const;
  const [ids, attentionMask, specialTokensMask, words, positionIds, segmentIds, sampleIndex, labels] = call(
    (engine) => {
      checkRoom(bytesIn(rows));
      return engine.pack(...rows, width, separatorId, padId) as PackedColumns;
    },
  );
  return {
    ids,
    attentionMask,
    typeIds: new Uint8Array(ids.length),
    specialTokensMask,
    ...(wordIds && { wordIds: words.length > 0 ? new Int32Array(words.buffer) : new Int32Array(ids.length).fill(-1) }),
    ...(areChats && { labels }),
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
