// Several tokenizers on one text, coloured only where they disagree.

import { clusterEnd, MUTED, type Tokens } from "../tokens.ts";
import { type CountedTokens, tokenize } from "./tokenize.ts";

export interface Comparison extends CountedTokens {
  /** How many of the tokens some other tokenizer cuts in another way. */
  differing: number;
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
      if (cuts.every((other) => other[start] === cuts[own][start])) tokens.tints.fill(MUTED, first, last);
      else differing += last - first;
    });
    return { ...tokens, differing };
  });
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
