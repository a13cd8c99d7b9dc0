// Many texts in one call, and texts that are already split into words.

import type { Block } from "../block.ts";
import { call, checkRoom, engine, finish, writeTexts } from "../bridge.ts";
import { checkBoolean, checkOptions, checkStrings, checkTexts, mustBe } from "../check.ts";
import { Column, Flag } from "../generated/engine.js";
import type { Batch, BatchOptions, EncodeOptions, Words, WordsBatchOptions, WordsOptions } from "../types.ts";
import { type Reader, readAlignment, readInputs, readWords } from "./columns.ts";
import { BATCH_OPTIONS, ENCODE_OPTIONS, rowBlock } from "./options.ts";
import { shortenForRows } from "./shorten.ts";

export type Texts = readonly string[] | readonly Words[];
export type AnyBatchOptions = BatchOptions | WordsBatchOptions;

/** With `Flag.Unpadded` among the `flags`, padding is left to the caller. */
export function encodeBatch(handle: number, texts: Texts, given: AnyBatchOptions | undefined, flags = 0): Batch {
  const options = checkOptions(given, BATCH_OPTIONS);
  const { pairs, offsets = false, isSplitIntoWords = false } = options;
  checkTexts(texts, pairs, isSplitIntoWords);
  const detail = checkBoolean("offsets", offsets) ? Flag.Offsets : Flag.Masks;
  const block = rowBlock(handle, options);
  block.flags |= flags | detail | (pairs ? Flag.Pairs : 0);

  return call((engine) => {
    const inputs: (string | Words)[] = [];
    const mayShorten = !isSplitIntoWords && block.flags & Flag.Lengths;
    for (let i = 0; i < texts.length; i++) {
      let [text, pair] = [texts[i], pairs?.[i]];
      if (mayShorten) [text, pair] = shortenForRows(handle, block, 0, text as string, pair as string | undefined);
      inputs.push(text);
      if (pair !== undefined) inputs.push(pair);
    }
    const tokens = isSplitIntoWords
      ? runWords(handle, block, inputs as Words[])
      : engine.encodeBatch(handle, block.send(), writeTexts(inputs as string[]));
    return readBatch(tokens, offsets);
  });
}

/** Copies the engine's last batch out. */
export function readBatch(tokens: number, hasOffsets: boolean): Batch {
  const [rows, width] = [engine().rowCount(), engine().paddedWidth()];
  const batch: Batch = {
    ...readInputs(0, tokens),
    ...(hasOffsets && readAlignment(0, tokens)),
    rowStarts: readWords(Column.RowStarts, 0, rows + 1),
    sampleIndex: readWords(Column.SampleIndex, 0, rows),
  };
  if (width !== undefined) batch.shape = [rows, width];
  finish(tokens);
  return batch;
}

/** Encodes one text or pair of words. */
export function encodeWords<T>(
  handle: number,
  words: Words,
  given: EncodeOptions | WordsOptions | undefined,
  reader: Reader<T>,
): T {
  const options = checkOptions(given, ENCODE_OPTIONS);
  const { pair, isSplitIntoWords = false } = options;
  if (!checkBoolean("isSplitIntoWords", isSplitIntoWords)) {
    throw mustBe("text", "a string (pass many to encodeBatch, and words with isSplitIntoWords: true)", words);
  }
  const inputs = [checkStrings("text", words), ...(pair === undefined ? [] : [checkStrings("pair", pair)])];
  const block = rowBlock(handle, options);
  block.flags = (block.flags & ~reader.without) | reader.with | (pair ? Flag.Pairs : 0);
  return call(() => {
    const tokens = runWords(handle, block, inputs);
    const result = reader.read(tokens);
    finish(tokens);
    return result;
  });
}

function runWords(handle: number, block: Block, texts: readonly Words[]): number {
  const words: string[] = [];
  const textEnds = Uint32Array.from(texts, (text) => {
    for (const word of text) words.push(word);
    return words.length;
  });
  const ends = writeTexts(words);
  checkRoom(ends.byteLength + textEnds.byteLength);
  return engine().encodeWords(handle, block.send(), ends, textEnds);
}
