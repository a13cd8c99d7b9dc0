// Looks inside: what each stage made of a text, and how else it could be spelled.

import { call, writeText } from "../bridge.ts";
import { checkInteger, checkOptions, checkString } from "../check.ts";
import type { Explanation, Segmentation, TextOptions } from "../types.ts";
import { TEXT_OPTIONS, textFlags } from "./options.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** In the order of the engine's `TokenKind`. */
const KINDS = ["model", "added", "template", "unknown", "byte"] as const;

type Stages = [
  normalized: string,
  words: [text: string, span: number[]][],
  tokens: [
    id: number,
    token: string,
    bytes: number[],
    span: number[],
    word: number | undefined,
    kind: number,
    merges: number[][],
  ][],
];

export function explain(handle: number, text: string, options?: TextOptions): Explanation {
  checkString("text", text);
  const flags = textFlags(handle, checkOptions(options, TEXT_OPTIONS));
  const [normalized, words, tokens]: Stages = call((engine) => engine.explain(handle, flags, writeText(text)));
  return {
    normalized,
    words: words.map(([text, [start, end]]) => ({ text, start, end })),
    tokens: tokens.map(([id, token, bytes, [start, end], word = -1, kind, merges]) => ({
      id,
      token,
      bytes: Uint8Array.from(bytes),
      start,
      end,
      word,
      kind: KINDS[kind],
      merges: merges.map(([left, right, result, rank, index]) => ({ left, right, result, rank, index })),
    })),
  };
}

export function nBest(handle: number, vocabulary: Vocabulary, text: string, n: number): Segmentation[] {
  checkString("text", text);
  checkInteger("n", n, 1);
  const spellings = call((engine) => engine.nBest(handle, writeText(text), n));
  return spellings.map(([ids, score]) => ({ ids, tokens: vocabulary.spell(ids), score }));
}
