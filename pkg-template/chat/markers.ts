// The tokens that give a conversation its structure.

import type { Tokenizer } from "../tokenizer.ts";

/** Turn and tool markers that a template may build from parts, or not use at all: `<|user|>`, `<tool_call>`. */
const STRUCTURAL = /^[<[].*(user|assistant|system|tool|turn)/i;

/** An added word or run of whitespace is ordinary text, even where a template happens to hold it. */
const PUNCTUATION = /[\p{P}\p{S}]/u;

const escapeRegExp = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Every special token, and each other added token that marks a turn or a tool, or that the template writes. */
export class Markers {
  /** By spelling. */
  readonly ids = new Map<string, number>();
  /** By id. */
  readonly #flags: Uint8Array;
  readonly #pattern: RegExp;
  readonly #anchored: RegExp;

  constructor(tokenizer: Tokenizer, literals: readonly string[]) {
    this.#flags = new Uint8Array(tokenizer.vocabSize);
    const written = literals.join("\0");
    for (const { id, content, special } of tokenizer.addedTokens) {
      const isWritten = content.length > 1 && PUNCTUATION.test(content) && written.includes(content);
      if (special || isWritten || STRUCTURAL.test(content)) {
        this.ids.set(content, id);
        this.#flags[id] = 1;
      }
    }
    const longestFirst = [...this.ids.keys()].sort((a, b) => b.length - a.length);
    this.#pattern = new RegExp(`(${longestFirst.map(escapeRegExp).join("|") || "(?!)"})`);
    this.#anchored = new RegExp(this.#pattern, "y");
  }

  hasId(id: number): boolean {
    return this.#flags[id] === 1;
  }

  /** The marker that `text` spells from `start` on. */
  at(text: string, start: number): string | undefined {
    this.#anchored.lastIndex = start;
    return this.#anchored.exec(text)?.[0];
  }

  /** `text` in pieces, with the markers that it spells at the odd places. */
  split(text: string): string[] {
    return text.split(this.#pattern);
  }
}
