// How a model came to a token, whichever its family.

import type { Merge, Tokenizer, WordExplanation } from "subword";
import { labelsOf } from "./labels.ts";

export interface Making extends WordExplanation {
  id: number;
  merges: Merge[];
  /** Of every token named here. */
  labels: Map<number, string>;
}

/** `word` is what the token is part of, spelled as the vocabulary is. */
export function makingOf(tokenizer: Tokenizer, id: number, word: string, merges: Merge[]): Making {
  const explained = tokenizer.explainWord(word);
  const named = [
    ...merges.flatMap(({ left, right, result }) => [left, right, result]),
    ...explained.steps.flatMap(({ matches }) => [...matches]),
    ...explained.segmentations.flat().map(({ id }) => id),
  ];
  return { ...explained, id, merges, labels: labelsOf(tokenizer, [id, ...named]) };
}
