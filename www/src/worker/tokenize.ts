// Text to tokens, with the figures that go beside them.

import type { Tokens } from "../tokens.ts";
import { layOut } from "./layout.ts";
import { tokenizerNamed } from "./library.ts";

export interface TextRequest {
  tokenizer: string;
  text: string;
  /** Apply the template, and recognise special tokens that the text spells. */
  special: boolean;
}

export interface CountedTokens extends Tokens {
  request: Omit<TextRequest, "text">;
  characters: number;
  bytes: number;
  fromTemplate: number;
}

export function optionsFor(special: boolean) {
  return { addSpecialTokens: special, allowedSpecial: special ? "all" : "none" } as const;
}

export function tokenize({ text, ...request }: TextRequest): CountedTokens {
  const tokenizer = tokenizerNamed(request.tokenizer);
  const { ids, offsets, sequenceIds } = tokenizer.encodePlus(text, optionsFor(request.special));
  const surrogatePairs = text.match(/[\ud800-\udbff][\udc00-\udfff]/g)?.length ?? 0;
  return {
    ...layOut(tokenizer, text, ids, offsets),
    request,
    characters: text.length - surrogatePairs,
    bytes: new TextEncoder().encode(text).length,
    fromTemplate: sequenceIds.reduce((count, sequence) => count + Number(sequence < 0), 0),
  };
}
