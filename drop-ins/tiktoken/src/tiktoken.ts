// The encoder.

import { type Tokenizer, TokenizerError } from "subword";
import { open } from "../../shared/open.ts";
import { type Choice, encodeParts, SpecialTokens } from "../../shared/special.ts";
import { byteString, idsByBytes } from "./bytes.ts";
import { checkReady } from "./ready.ts";
import { encodeWithUnstable } from "./unstable.ts";

export class Tiktoken {
  /** @internal */
  encodingName: string | undefined;
  /** @internal Undefined once it has been freed. */
  private source: { ranks: string; pattern: string; opened?: Tokenizer } | undefined;
  /** @internal */
  private readonly special: SpecialTokens;

  /** The ranks are read by the first call that needs them. */
  constructor(tiktoken_bfe: string, special_tokens: Record<string, number>, pat_str: string) {
    checkReady();
    this.source = { ranks: tiktoken_bfe, pattern: pat_str };
    this.special = new SpecialTokens(special_tokens ?? {});
  }

  get name(): string | undefined {
    return this.encodingName;
  }

  encode(text: string, allowed_special?: "all" | string[], disallowed_special?: "all" | string[]): Uint32Array {
    return encodeParts(this.tokenizer(), this.split(text, allowed_special, disallowed_special));
  }

  encode_ordinary(text: string): Uint32Array {
    return this.tokenizer().encode(text);
  }

  /** The ids that no further text could change, and each way in which the rest could start. */
  // biome-ignore lint/suspicious/noExplicitAny: the original's type
  encode_with_unstable(text: string, allowed_special?: "all" | string[], disallowed_special?: "all" | string[]): any {
    return encodeWithUnstable(this.tokenizer(), this.split(text, allowed_special, disallowed_special));
  }

  encode_single_token(bytes: Uint8Array): number {
    const spelling = new TextDecoder().decode(Uint8Array.from(bytes));
    const id = idsByBytes(this.tokenizer()).get(byteString(bytes)) ?? this.special.ids.get(spelling);
    if (id === undefined) throw new Error("Unable to encode single token");
    return id;
  }

  decode(tokens: Uint32Array): Uint8Array {
    const tokenizer = this.tokenizer();
    try {
      return tokenizer.decodeBytes(tokens);
    } catch (error) {
      if (!(error instanceof TokenizerError)) throw error;
      return this.special.decode(tokenizer, tokens, (id) => {
        throw new Error(`Token ${id} not found in the vocabulary`);
      });
    }
  }

  decode_single_token_bytes(token: number): Uint8Array {
    return this.decode(Uint32Array.of(token));
  }

  /** The bytes of every ordinary token, in sorted order. */
  token_byte_values(): number[][] {
    const tokens = [...idsByBytes(this.tokenizer()).keys()].sort();
    return tokens.map((token) => Array.from(token, (byte) => byte.charCodeAt(0)));
  }

  free(): void {
    this.source = undefined;
  }

  /** @internal */
  private tokenizer(): Tokenizer {
    if (!this.source) throw new Error("null pointer passed to rust");
    this.source.opened ??= open(this.source.ranks, this.source.pattern);
    return this.source.opened;
  }

  /** @internal */
  private split(text: string, allowed: unknown, disallowed: unknown): (string | number)[] {
    return this.special.split(text, choice("allowed", allowed) ?? [], choice("disallowed", disallowed) ?? "all");
  }
}

/** Whatever is neither a string nor an array counts as left out. */
function choice(name: string, given: unknown): Choice | undefined {
  if (given === "all" || Array.isArray(given)) return given;
  if (typeof given === "string") throw new Error(`Invalid value for ${name}_special`);
}
