// Text to tokens and ids to tokens, laid out for drawing.

import type { Tokenizer } from "subword";
import { HUES, SPECIAL, type Tokens } from "../tokens.ts";
import { labelsOf } from "./labels.ts";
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

/** Decodes a list of ids as people paste it: bare, or as a JSON, Python or tensor literal. */
export function decode(request: { tokenizer: string; list: string }): Tokens {
  const items = request.list.replace(/^\s*[\w.]+\(/, "").match(/[^\s,;[\]()]+/g) ?? [];
  const stray = items.find((item) => !/^\d+$/.test(item));
  if (stray) {
    throw new Error(`“${stray.slice(0, 40)}” is not an id. Give whole numbers, with commas or spaces between them.`);
  }
  return spellOut(tokenizerNamed(request.tokenizer), items.map(Number));
}

/** The text that `ids` decode to, with the span that each of them contributed. */
export function spellOut(tokenizer: Tokenizer, ids: number[] | Uint32Array): Tokens {
  const stream = tokenizer.decodeStream();
  const offsets = new Uint32Array(2 * ids.length);
  let text = "";
  let waiting = 0; // The first token that has given no text yet, as its character is unfinished.
  for (const [index, id] of ids.entries()) {
    const piece = stream.push(id) + (index === ids.length - 1 ? stream.flush() : "");
    if (!piece) continue;
    for (; waiting <= index; waiting++) offsets.set([text.length, text.length + piece.length], 2 * waiting);
    text += piece;
  }
  return layOut(tokenizer, text, Uint32Array.from(ids), offsets);
}

/** Joins overlapping spans into clusters, and gives neighbouring clusters different hues. */
function layOut(tokenizer: Tokenizer, text: string, ids: Uint32Array, offsets: Uint32Array): Tokens {
  const starts = new Uint32Array(ids.length);
  const ends = new Uint32Array(ids.length);
  const tints = new Uint8Array(ids.length);
  const specials = specialIds(tokenizer);
  let [end, line, nextBreak] = [0, 0, text.indexOf("\n")];
  for (let index = 0, hue = 0; index < ids.length; hue++) {
    const first = index;
    const start = Math.max(offsets[2 * index], end);
    // Each line starts the hues afresh, so that typing never recolours another line.
    for (; nextBreak >= 0 && nextBreak < start; nextBreak = text.indexOf("\n", nextBreak + 1)) hue = ++line;
    end = start;
    do end = Math.max(end, offsets[2 * index++ + 1]);
    while (index < ids.length && offsets[2 * index] < end && offsets[2 * index + 1] > start);
    for (let member = first; member < index; member++) {
      starts[member] = start;
      ends[member] = end;
      tints[member] = specials.has(ids[member]) ? SPECIAL : hue % HUES;
    }
  }
  return { text, ids, starts, ends, tints, labels: labelsOf(tokenizer, ids) };
}

export function specialIds(tokenizer: Tokenizer): Set<number> {
  return new Set(tokenizer.addedTokens.filter((token) => token.special).map((token) => token.id));
}
