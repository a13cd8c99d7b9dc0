// Looks inside: what each stage made of a text, and how else it could be spelled.

import { call, writeText } from "../bridge.ts";
import { checkInteger, checkOptions, checkString } from "../check.ts";
import { Origin } from "../generated/engine.js";
import type { ExplainedToken, Explanation, Merge, Segmentation, TextOptions, WordExplanation } from "../types.ts";
import { TEXT_OPTIONS, textBlock } from "./options.ts";
import type { Vocabulary } from "./vocabulary.ts";

const KINDS: Record<Origin, ExplainedToken["kind"]> = {
  [Origin.Model]: "model",
  [Origin.Added]: "added",
  [Origin.Template]: "template",
  [Origin.Unknown]: "unknown",
  [Origin.Byte]: "byte",
};

interface Stages {
  normalized: string;
  words: string[];
  /** Each word's start and end. */
  wordSpans: Uint32Array;
  /** Each token's id, start, end, word and origin, and where its `bytes` and its `merges` end. */
  tokens: Uint32Array;
  bytes: Uint8Array;
  /** Each merge's left, right, result, rank and index. */
  merges: Uint32Array;
}

/** Makes a record of each run of `width` numbers. */
function records<T>(numbers: Uint32Array, width: number, make: (...fields: number[]) => T): T[] {
  return Array.from({ length: numbers.length / width }, (_, i) =>
    make(...numbers.subarray(i * width, (i + 1) * width)),
  );
}

const toMerges = (numbers: Uint32Array): Merge[] =>
  records(numbers, 5, (left, right, result, rank, index) => ({ left, right, result, rank, index }));

export function explain(handle: number, vocabulary: Vocabulary, text: string, options?: TextOptions): Explanation {
  checkString("text", text);
  const block = textBlock(handle, checkOptions(options, TEXT_OPTIONS));
  const stages: Stages = call((engine) => engine.explain(handle, block.send(), writeText(text)));
  const { normalized, wordSpans } = stages;
  const words = stages.words.map((text, i) => ({ text, start: wordSpans[2 * i], end: wordSpans[2 * i + 1] }));
  const spellings = vocabulary.spell(stages.tokens.filter((_, i) => i % 7 === 0));
  let [done, bytesStart, mergesStart] = [0, 0, 0];
  const tokens = records(stages.tokens, 7, (id, start, end, word, origin, bytesEnd, mergesEnd) => {
    const bytes = stages.bytes.slice(bytesStart, bytesEnd);
    const merges = toMerges(stages.merges.subarray(mergesStart, mergesEnd));
    [bytesStart, mergesStart] = [bytesEnd, mergesEnd];
    // A template's token has no word, which as a signed number is -1.
    return { id, token: spellings[done++], bytes, start, end, word: word | 0, kind: KINDS[origin as Origin], merges };
  });
  return { normalized, words, tokens };
}

export function explainWord(handle: number, word: string): WordExplanation {
  checkString("word", word);
  return call((engine) => engine.explainWord(handle, writeText(word)));
}

export function mergesOf(handle: number, id: number): Merge[] {
  return toMerges(call((engine) => engine.mergesOf(handle, id)));
}

export function nBest(handle: number, vocabulary: Vocabulary, text: string, n: number): Segmentation[] {
  checkString("text", text);
  checkInteger("n", n, 1);
  const spellings = call((engine) => engine.nBest(handle, writeText(text), n));
  return spellings.map(([ids, score]) => ({ ids, tokens: vocabulary.spell(ids), score }));
}
