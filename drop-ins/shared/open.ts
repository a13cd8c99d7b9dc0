// Opens ranks in subword, once however often an application asks for them.

import { Tokenizer } from "subword";

/** An encoding, as both originals store it. */
export interface TiktokenBPE {
  pat_str: string;
  special_tokens: Record<string, number>;
  bpe_ranks: string;
}

/** Many applications make an encoder for each request. So the latest few tokenizers are kept for the next one. */
const KEPT = 8;
const recent: { ranks: string; pattern: string; tokenizer: Tokenizer }[] = [];

/** The tokenizer of these ranks and this pattern, with no special tokens. It is shared, so it is never freed. */
export function open(ranks: string, pattern: string): Tokenizer {
  const known = recent.find((each) => each.pattern === pattern && each.ranks === ranks);
  if (known) return known.tokenizer;
  const tokenizer = Tokenizer.from(ranks, { pattern, specialTokens: {} });
  if (recent.push({ ranks, pattern, tokenizer }) > KEPT) recent.shift();
  return tokenizer;
}
