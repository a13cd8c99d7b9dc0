// The public face of a tokenizer. Each method checks, forwards to tokenizer/, and says what it promises.

/// <reference lib="esnext.disposable" preserve="true" />

import { call, writeIds, writeText, writeTexts } from "./bridge.ts";
import { checkOptions, checkString, checkStrings } from "./check.ts";
import { TokenizerError } from "./errors.ts";
import { loadPretrained, type PretrainedOptions, saveFiles } from "./pretrained/index.ts";
import { type AnyBatchOptions, encodeBatch, encodeWords, type Texts } from "./tokenizer/batch.ts";
import { fits, truncate } from "./tokenizer/budget.ts";
import { chunk } from "./tokenizer/chunk.ts";
import { COUNT, ENCODING, IDS, type Reader } from "./tokenizer/columns.ts";
import { decode, decodeBatch, decodeStream, toId, toIds } from "./tokenizer/decode.ts";
import { encode } from "./tokenizer/encode.ts";
import { explain, explainWord, mergesOf, nBest } from "./tokenizer/explain.ts";
import { Handle } from "./tokenizer/handle.ts";
import { openFile, openFiles } from "./tokenizer/open.ts";
import { ENCODE_OPTIONS } from "./tokenizer/options.ts";
import { countStream, encodeStream } from "./tokenizer/stream.ts";
import { addTokens, Vocabulary } from "./tokenizer/vocabulary.ts";
import type * as T from "./types.ts";

type AnyOptions = T.EncodeOptions | T.WordsOptions;

function encodeOne<R>(handle: number, text: T.Text | T.Words, options: AnyOptions | undefined, reader: Reader<R>): R {
  return Array.isArray(text)
    ? encodeWords(handle, text, options, reader)
    : encode(handle, text as T.Text, options as T.EncodeOptions, reader);
}

/**
 * Turns text into a model's token ids, and back.
 *
 * ```ts
 * const bert = await Tokenizer.fromPretrained("google-bert/bert-base-cased");
 * bert.encode("we are learning"); // 101, 1195, 1132, 3776, 102
 * ```
 */
export class Tokenizer {
  /** @internal */
  readonly handle: Handle;
  private described: Vocabulary | undefined;

  private constructor(handle: Handle) {
    if (!(handle instanceof Handle)) {
      throw new TokenizerError("INVALID_ARGUMENT", "use Tokenizer.from, fromFiles or fromPretrained, not new");
    }
    this.handle = handle;
  }

  /** Opens one file in any supported format, told apart by its content. */
  static from(source: Uint8Array | ArrayBuffer | string | object, options?: T.ReadOptions): Tokenizer {
    return new Tokenizer(new Handle(openFile(source, options)));
  }

  /** Opens the files of a model's folder, by name: `{ "vocab.json": …, "merges.txt": … }`. */
  static fromFiles(files: Record<string, Uint8Array | ArrayBuffer | string>, options?: T.ReadOptions): Tokenizer {
    return new Tokenizer(new Handle(openFiles(files, options)));
  }

  /** Loads from a Hub id, a URL, or in Node a path that is absolute or starts with "." or "~". Downloads are cached. */
  static async fromPretrained(where: string | URL, options?: PretrainedOptions & T.ReadOptions): Promise<Tokenizer> {
    return loadPretrained(where, options, Tokenizer);
  }

  /** @internal */
  static shared(open: () => number): Tokenizer {
    return new Tokenizer(new Handle(open));
  }

  /** The ids of `text`, within the model's template. */
  encode(text: T.Text, options?: T.EncodeOptions): Uint32Array;
  encode(words: T.Words, options: T.WordsOptions): Uint32Array;
  encode(text: T.Text | T.Words, options?: AnyOptions): Uint32Array {
    return encodeOne(this.handle.get(), text, options, IDS);
  }

  /** The number of ids that `encode` gives, in memory that does not grow with the text. */
  count(text: T.Text, options?: T.EncodeOptions): number;
  count(words: T.Words, options: T.WordsOptions): number;
  count(text: T.Text | T.Words, options?: AnyOptions): number {
    return encodeOne(this.handle.get(), text, options, COUNT);
  }

  /** The tokens as the vocabulary spells them (`Ġaward`, `##ing`). Here `addSpecialTokens` is off by default. */
  tokenize(text: T.Text, options?: T.EncodeOptions): string[];
  tokenize(words: T.Words, options: T.WordsOptions): string[];
  tokenize(text: T.Text | T.Words, options?: AnyOptions): string[] {
    const { addSpecialTokens = false, ...others } = checkOptions(options, ENCODE_OPTIONS);
    const all = { addSpecialTokens, ...others } as AnyOptions;
    return this.vocabulary.spell(encodeOne(this.handle.get(), text, all, IDS));
  }

  /** The ids of a text or a pair, with masks, offsets, word ids and any overflow windows. */
  encodePlus(text: string, options?: T.EncodeOptions): T.Encoding;
  encodePlus(words: T.Words, options: T.WordsOptions): T.Encoding;
  encodePlus(text: string | T.Words, options?: AnyOptions): T.Encoding {
    return encodeOne(this.handle.get(), text, options, ENCODING);
  }

  /** Encodes many texts or pairs in one call, as ragged or padded rows. */
  encodeBatch(texts: readonly string[], options: T.BatchOptions & { offsets: true }): T.Batch & T.Alignment;
  encodeBatch(texts: readonly T.Words[], options: T.WordsBatchOptions & { offsets: true }): T.Batch & T.Alignment;
  encodeBatch(texts: readonly T.Words[], options: T.WordsBatchOptions): T.Batch;
  encodeBatch(texts: readonly string[], options?: T.BatchOptions): T.Batch;
  encodeBatch(texts: Texts, options?: AnyBatchOptions): T.Batch {
    return encodeBatch(this.handle.get(), texts, options);
  }

  /** Encodes a text of any length as it comes, in parts that may be cut anywhere. */
  encodeStream(options?: T.TextOptions): T.EncodeStream {
    return encodeStream(this.handle, options);
  }

  /** Like `encodeStream`, but gives only the number of ids. */
  countStream(options?: T.TextOptions): T.CountStream {
    return countStream(this.handle, options);
  }

  /** The text of `ids`. Bytes that are not valid UTF-8 become U+FFFD. */
  decode(ids: T.Ids, options?: T.DecodeOptions): string {
    return decode(this.handle.get(), ids, options);
  }

  /** The bytes of `ids`, which may start or end inside a character. */
  decodeBytes(ids: T.Ids): Uint8Array {
    const checked = toIds(ids);
    return call((engine) => engine.decodeBytes(this.handle.get(), writeIds(checked)));
  }

  /** The bytes that a token stands for in the middle of a text: `▁the` is ` the`. */
  tokenBytes(id: number | bigint): Uint8Array {
    toId("id", id);
    const [checked] = toIds([id] as T.Ids);
    return call((engine) => engine.tokenBytes(this.handle.get(), checked));
  }

  /** The text of each row of a batch, or of each array of ids. */
  decodeBatch(batch: Pick<T.Batch, "ids" | "rowStarts"> | readonly T.Ids[], options?: T.DecodeOptions): string[] {
    return decodeBatch(this.handle.get(), batch, options);
  }

  /** Decodes ids as a model generates them, giving each character as soon as it is whole. */
  decodeStream(options?: T.DecodeOptions): T.DecodeStream {
    return decodeStream(this.handle, options);
  }

  /** Whether `text` has at most `maxTokens` tokens. It stops reading soon after the limit. */
  fits(text: T.Text, maxTokens: number, options?: T.TextOptions): boolean {
    return fits(this.handle.get(), text, maxTokens, options);
  }

  /** As much of `text` as encodes to at most `maxTokens` tokens, cut between whole characters. */
  truncate(text: string, maxTokens: number, options?: T.TruncateOptions): string {
    return truncate(this.handle.get(), text, maxTokens, options);
  }

  /** Splits `text` into slices of at most `maxTokens` tokens, where its paragraphs, sections or blocks end. */
  chunk(text: string, options: T.ChunkOptions & { format: "markdown" }): (T.Chunk & { headings: string[] })[];
  chunk(text: string, options: T.ChunkOptions): T.Chunk[];
  chunk(text: string, options: T.ChunkOptions): T.Chunk[] {
    return chunk(this.handle.get(), text, options);
  }

  /** What each stage makes of `text`: the normalised text, the words, each token's bytes, and BPE's merges. */
  explain(text: string, options?: T.TextOptions): T.Explanation {
    return explain(this.handle.get(), this.vocabulary, text, options);
  }

  /** How the model cuts one of `explain`'s words: WordPiece's longest matches, or Unigram's best segmentations. */
  explainWord(word: string): T.WordExplanation {
    return explainWord(this.handle.get(), word);
  }

  /** The merges that build a BPE token, in order, or none if merges do not lead to it. */
  mergesOf(id: number | bigint): T.Merge[] {
    const [handle, checked] = [this.handle.get(), toId("id", id)];
    return checked === undefined ? [] : mergesOf(handle, checked);
  }

  /** `text` after the normalisers. */
  normalize(text: string): string {
    checkString("text", text);
    return call((engine) => engine.normalize(this.handle.get(), writeText(text)));
  }

  /** For a Unigram model, the `n` most probable ways to spell `text`, the best first. */
  nBest(text: string, n: number): T.Segmentation[] {
    return nBest(this.handle.get(), this.vocabulary, text, n);
  }

  /** The id of a token as the vocabulary spells it, or `undefined`. */
  tokenToId(token: string): number | undefined {
    checkString("token", token);
    return call((engine) => engine.tokenToId(this.handle.get(), writeText(token)));
  }

  /** The vocabulary's spelling of an id, or `undefined`. */
  idToToken(id: number | bigint): string | undefined {
    const [handle, checked] = [this.handle.get(), toId("id", id)];
    return checked === undefined ? undefined : call((engine) => engine.idToToken(handle, checked));
  }

  /** The id of each token. One that is absent gets the unknown token's, or is an error if the model has none. */
  convertTokensToIds(token: string): number;
  convertTokensToIds(tokens: readonly string[]): number[];
  convertTokensToIds(tokens: string | readonly string[]): number | number[] {
    if (typeof tokens !== "string") return checkStrings("tokens", tokens).map((one) => this.convertTokensToIds(one));
    const id = this.tokenToId(tokens) ?? this.tokenToId(this.specialTokens.unk ?? tokens);
    if (id !== undefined) return id;
    const problem = `${JSON.stringify(tokens)} is not in the vocabulary, which has no unknown token`;
    throw new TokenizerError("UNKNOWN_TEXT", `${problem}; tokenToId gives undefined for such a token`);
  }

  /** The vocabulary's spelling of each id. One that is absent is an error. */
  convertIdsToTokens(id: number | bigint): string;
  convertIdsToTokens(ids: T.Ids): string[];
  convertIdsToTokens(ids: number | bigint | T.Ids): string | string[] {
    return typeof ids === "object" ? this.vocabulary.spell(toIds(ids)) : this.convertIdsToTokens([ids] as T.Ids)[0];
  }

  /** The text of tokens as the vocabulary spells them. */
  convertTokensToString(tokens: readonly string[]): string {
    const checked = [...checkStrings("tokens", tokens)];
    return call((engine) => engine.tokensToString(this.handle.get(), writeTexts(checked)));
  }

  /** The id of every token, added tokens included, in a new map. */
  getVocab(): Map<string, number> {
    return this.vocabulary.toMap();
  }

  /** Adds tokens that are matched ahead of the model, and gives the number that were new. */
  addTokens(tokens: T.NewToken | readonly T.NewToken[], options?: { special?: boolean }): number {
    if (this.handle.isShared) {
      const problem = "a bundled encoding is shared by all its importers and cannot be changed";
      throw new TokenizerError("INVALID_ARGUMENT", `${problem}; call addTokens on its clone()`);
    }
    const added = addTokens(this.handle.get(), tokens, options);
    this.described = undefined;
    return added;
  }

  /** An independent copy. */
  clone(): Tokenizer {
    return new Tokenizer(new Handle(call((engine) => engine.cloneTokenizer(this.handle.get()))));
  }

  private get vocabulary(): Vocabulary {
    const handle = this.handle.get();
    this.described ??= new Vocabulary(handle);
    return this.described;
  }

  /** The highest id plus one, added tokens included. */
  get vocabSize(): number {
    return this.vocabulary.size;
  }

  /** The spellings of the tokens that play a part, such as `pad` and `mask`. */
  get specialTokens(): T.SpecialTokens {
    return this.vocabulary.specialTokens;
  }

  /** The tokens that are matched ahead of the model, special or not. */
  get addedTokens(): readonly T.AddedToken[] {
    return this.vocabulary.addedTokens;
  }

  /** The most tokens that the model takes, if its files say. */
  get modelMaxLength(): number | undefined {
    return this.vocabulary.modelMaxLength;
  }

  /** Where padding goes, unless a call says. */
  get paddingSide(): T.Side {
    return this.vocabulary.paddingSide;
  }

  /** Where truncation cuts, unless a call says. */
  get truncationSide(): T.Side {
    return this.vocabulary.truncationSide;
  }

  /** The model's Jinja chat templates by name. A lone one is named `default`. */
  get chatTemplates(): Readonly<Record<string, string>> {
    return this.vocabulary.chatTemplates;
  }

  /** A tokenizer.json that Python's tokenizers opens. */
  toJSON(): object {
    return call((engine) => JSON.parse(engine.toJson(this.handle.get())));
  }

  /** One compact, self-contained, versioned file that `from` opens. */
  toBytes(): Uint8Array {
    return call((engine) => engine.toBytes(this.handle.get()));
  }

  /** The files that `savePretrained` writes, by name. `fromFiles` opens them. */
  toFiles(): Record<string, Uint8Array> {
    return Object.fromEntries(call((engine) => engine.toFiles(this.handle.get())));
  }

  /** In Node, writes a folder that `fromPretrained` and transformers open. */
  async savePretrained(folder: string | URL): Promise<void> {
    await saveFiles(folder, this.toFiles(), Object.values(this.chatTemplates));
  }

  /** Gives the memory back now, and not when the tokenizer is collected. It does nothing to a bundled encoding. */
  free(): void {
    this.handle.free();
  }

  /** The same as `free`, for `using`. */
  [Symbol.dispose](): void {
    this.free();
  }
}
