// Several tokenizers on one text, coloured only where they disagree.

import { clusterEnd, MUTED, type Tokens, UNKNOWN, unknownCount } from "../tokens.ts";
import { type CountedTokens, tokenize } from "./tokenize.ts";

export interface Comparison extends CountedTokens {
  /** How many of the tokens some other tokenizer cuts in another way. */
  differing: number;
  unknown: number;
  /** Whether part of the text is unknown or left out, so that a low count is no merit. */
  losesText: boolean;
}

export function compare({
  tokenizers,
  ...request
}: {
  tokenizers: string[];
  text: string;
  special: boolean;
}): Comparison[] {
  const results = tokenizers.map((tokenizer) => tokenize({ ...request, tokenizer }));
  const cuts = results.map(cutsOf);
  return results.map((tokens, own) => {
    let differing = 0;
    forEachCluster(tokens, (first, last, start) => {
      const isShared = cuts.every((other) => other[start] === cuts[own][start]);
      if (isShared && !tokens.tints.subarray(first, last).includes(UNKNOWN)) tokens.tints.fill(MUTED, first, last);
      else differing += last - first;
    });
    const unknown = unknownCount(tokens);
    return { ...tokens, differing, unknown, losesText: unknown > 0 || skipsText(tokens) };
  });
}

/** Whether a letter, digit or sign lies in no token. A BPE with no unknown token leaves out what it cannot spell. */
function skipsText({ text, starts, ends }: Tokens): boolean {
  for (let index = 0; index <= starts.length; index++) {
    const [from, to] = [ends[index - 1] ?? 0, starts[index] ?? text.length];
    if (to > from && /[\p{L}\p{N}\p{P}\p{S}]/u.test(text.slice(from, to))) return true;
  }
  return false;
}

/** At the start of each cluster, one number that stands for its end and how many tokens it has. */
function cutsOf(tokens: Tokens): Float64Array {
  const cuts = new Float64Array(tokens.text.length);
  forEachCluster(tokens, (first, last, start, end) => {
    cuts[start] = end * 2 ** 24 + (last - first);
  });
  return cuts;
}

/** Spans lose their leading space here: BERT's `word` and GPT's ` word` are the same cut. */
function forEachCluster(
  tokens: Tokens,
  visit: (first: number, last: number, start: number, end: number) => void,
): void {
  for (let first = 0, last = 0; first < tokens.ids.length; first = last) {
    last = clusterEnd(tokens, first);
    const [start, end] = [tokens.starts[first], tokens.ends[first]];
    const hasLeadingSpace = end - start > 1 && tokens.text[start] === " ";
    if (end > start) visit(first, last, start + Number(hasLeadingSpace), end);
  }
}
