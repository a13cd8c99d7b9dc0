// Special tokens by the originals' rules. These let one take any id, even an ordinary token's, which subword refuses.

import type { Tokenizer } from "subword";

/** Some special tokens, or all. */
export type Choice = Iterable<string> | "all";

const anyOf = (tokens: Iterable<string>) =>
  new RegExp(Array.from(tokens, (token) => token.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("|") || "(?!)", "g");

export class SpecialTokens {
  readonly ids: Map<string, number>;
  private readonly spellings: Map<number, string>;
  private readonly any: RegExp;

  constructor(ids: Record<string, number>) {
    this.ids = new Map(Object.entries(ids));
    this.spellings = new Map(Array.from(this.ids, ([token, id]) => [id, token]));
    this.any = anyOf(this.ids.keys());
  }

  /** The ordinary stretches of `text`, and between them the ids of the allowed tokens. A disallowed one is an error. */
  split(text: string, allowed: Choice, disallowed: Choice): (string | number)[] {
    if (disallowed === "all" && text.search(this.any) < 0) return [text];
    const permitted = new Set(allowed === "all" ? this.ids.keys() : allowed);
    const refused = disallowed === "all" ? [...this.ids.keys()].filter((token) => !permitted.has(token)) : disallowed;
    const found = anyOf(new Set(refused)).exec(text);
    if (found) throw new Error(`The text contains a special token that is not allowed: ${found[0]}`);

    const parts: (string | number)[] = [];
    let done = 0;
    for (let match = this.any.exec(text); match; match = this.any.exec(text)) {
      if (permitted.has(match[0]) && match[0] !== "") {
        parts.push(text.slice(done, match.index), this.ids.get(match[0])!);
        done = this.any.lastIndex;
      } else {
        this.any.lastIndex = match.index + 1;
      }
    }
    parts.push(text.slice(done));
    return parts;
  }

  /** The bytes of ids that are not all ordinary. An ordinary token comes before a special one with the same id. */
  decode(tokenizer: Tokenizer, ids: ArrayLike<number>, unknown: (id: number) => string): Uint8Array {
    const [parts, encoder] = [[] as Uint8Array[], new TextEncoder()];
    let run: number[] = [];
    for (const id of Array.from(ids)) {
      if (id >>> 0 === id && tokenizer.idToToken(id) !== undefined) {
        run.push(id);
      } else {
        parts.push(tokenizer.decodeBytes(run), encoder.encode(this.spellings.get(id) ?? unknown(id)));
        run = [];
      }
    }
    return join([...parts, tokenizer.decodeBytes(run)], Uint8Array);
  }
}

/** The ids of what `split` gave. */
export function encodeParts(tokenizer: Tokenizer, parts: (string | number)[]): Uint32Array {
  if (parts.length === 1) return tokenizer.encode(parts[0] as string);
  return join(
    parts.map((part) => (typeof part === "string" ? tokenizer.encode(part) : [part])),
    Uint32Array,
  );
}

function join<T extends Uint8Array | Uint32Array>(parts: ArrayLike<number>[], Kind: new (length: number) => T): T {
  const whole = new Kind(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
