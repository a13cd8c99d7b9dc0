// `js-tiktoken/lite`: the encoder, with no encoding.

import { type Tokenizer, TokenizerError } from "subword";
import { encodingOf, type TiktokenEncoding, type TiktokenModel } from "../../shared/models.ts";
import { open, type TiktokenBPE } from "../../shared/open.ts";
import { encodeParts, SpecialTokens } from "../../shared/special.ts";
import { exactPattern, UNUSUAL, usualPattern } from "./pattern.ts";

export type { TiktokenBPE, TiktokenEncoding, TiktokenModel };

export class Tiktoken {
  /** @internal */
  private readonly source: { ranks: string; pattern: string; usual?: Tokenizer; exact?: Tokenizer };
  /** @internal */
  private readonly special: SpecialTokens;

  /** The ranks are read by the first call that needs them. */
  constructor(ranks: TiktokenBPE, extendedSpecialTokens?: Record<string, number>) {
    // The original ignores each line's first field, by which subword knows the format.
    const rows = ranks.bpe_ranks.startsWith("! ") ? ranks.bpe_ranks : ranks.bpe_ranks.replace(/^\n*[^ ]*/, "!");
    this.source = { ranks: rows, pattern: ranks.pat_str };
    this.special = new SpecialTokens({ ...ranks.special_tokens, ...extendedSpecialTokens });
  }

  encode(text: string, allowedSpecial: string[] | "all" = [], disallowedSpecial: string[] | "all" = "all"): number[] {
    const parts = this.special.split(text, allowedSpecial, disallowedSpecial);
    const ids = encodeParts(UNUSUAL.test(text) ? this.exact() : this.usual(), parts);
    // Several times quicker than `Array.from`.
    const plain: number[] = new Array(ids.length);
    for (let i = 0; i < ids.length; i++) plain[i] = ids[i];
    return plain;
  }

  /** As in the original, an id with no token is left out, and so is a byte order mark at the start. */
  decode(tokens: number[]): string {
    const tokenizer = this.usual();
    try {
      const text = tokenizer.decode(tokens);
      return text.startsWith("\ufeff") ? text.slice(1) : text;
    } catch (error) {
      if (!(error instanceof TokenizerError)) throw error;
      return new TextDecoder().decode(this.special.decode(tokenizer, tokens, () => ""));
    }
  }

  /** @internal */
  private usual(): Tokenizer {
    this.source.usual ??= open(this.source.ranks, usualPattern(this.source.pattern));
    return this.source.usual;
  }

  /** @internal */
  private exact(): Tokenizer {
    this.source.exact ??= open(this.source.ranks, exactPattern(this.source.pattern));
    return this.source.exact;
  }
}

export function getEncodingNameForModel(model: TiktokenModel): TiktokenEncoding {
  // js-tiktoken gives these two the encodings of their forerunners, where tiktoken gives cl100k_base.
  const name = model === "davinci-002" ? "p50k_base" : model === "babbage-002" ? "r50k_base" : encodingOf(model);
  if (!name) throw new Error("Unknown model");
  return name;
}
