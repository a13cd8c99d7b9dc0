// Lays tokens over their text, for drawing.

import type { Tokenizer } from "subword";
import { HUES, SPECIAL, type Tokens, UNKNOWN } from "../tokens.ts";
import { labelsOf } from "./labels.ts";

const graphemes = new Intl.Segmenter();

/** A grapheme goes on only next to one of these: a mark, a joiner, a skin tone, half a flag, or a Hangul or Thai vowel. */
const JOINING = String.raw`[\p{M}\p{Cf}\p{Gr_Ext}\p{EMod}\p{RI}\u0e33\u0eb3\u1100-\u11ff]`;
const NEAR_JOINING = new RegExp(`(?<=${JOINING})|(?=${JOINING})`, "uy");
const FIRST_JOINING = 0x300;

/** How far the segmenter looks each way, in UTF-16 units. The longest emoji has 15. */
const GRAPHEME_REACH = 32;

/** Gives neighbouring clusters different hues. `offsets` holds each token's start and end. */
export function layOut(tokenizer: Tokenizer, text: string, ids: Uint32Array, offsets: ArrayLike<number>): Tokens {
  const { starts, ends } = cluster(text, offsets);
  const tints = new Uint8Array(ids.length);
  const specials = specialIds(tokenizer);
  const { unk = "" } = tokenizer.specialTokens;
  const unknownId = unk && tokenizer.tokenToId(unk);
  let [line, nextBreak] = [0, text.indexOf("\n")];
  for (let index = 0, hue = 0; index < ids.length; index++) {
    const [id, start, end] = [ids[index], starts[index], ends[index]];
    if (index > 0 && start >= ends[index - 1]) hue++;
    // Each line starts the hues afresh, so that typing never recolours another line.
    for (; nextBreak >= 0 && nextBreak < start; nextBreak = text.indexOf("\n", nextBreak + 1)) hue = ++line;
    // The same token may be the template's, or be spelled out in the text, as GPT-2's `<|endoftext|>` is.
    const isUnknown = id === unknownId && end > start && !text.slice(start, end).includes(unk);
    tints[index] = isUnknown ? UNKNOWN : specials.has(id) ? SPECIAL : hue % HUES;
  }
  return { text, ids, starts, ends, tints, labels: labelsOf(tokenizer, ids) };
}

/** Widens each span to that of its cluster: the tokens that share a grapheme, which a browser cannot draw in parts. */
export function cluster(text: string, offsets: ArrayLike<number>): Pick<Tokens, "starts" | "ends"> {
  const count = offsets.length / 2;
  const [starts, ends] = [new Uint32Array(count), new Uint32Array(count)];
  for (let index = 0, end = 0; index < count; ) {
    const first = index;
    const start = Math.max(offsets[2 * index], end);
    end = start;
    do {
      const own = offsets[2 * index++ + 1];
      if (own > end) end = graphemeEnd(text, start, own);
    } while (index < count && offsets[2 * index] < end && offsets[2 * index + 1] > start);
    for (let member = first; member < index; member++) {
      starts[member] = start;
      ends[member] = end;
    }
  }
  return { starts, ends };
}

/** The first border between graphemes from `position` on. There is one at `start`. CR and LF are drawn apart. */
function graphemeEnd(text: string, start: number, position: number): number {
  if (!(text.charCodeAt(position) >= FIRST_JOINING)) return position;
  NEAR_JOINING.lastIndex = position;
  if (!NEAR_JOINING.test(text)) return position;
  const from = Math.max(start, position - GRAPHEME_REACH);
  const around = graphemes.segment(text.slice(from, position + GRAPHEME_REACH));
  const { index, segment } = around.containing(position - from - 1) as Intl.SegmentData;
  return from + index + segment.length;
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

export function specialIds(tokenizer: Tokenizer): Set<number> {
  return new Set(tokenizer.addedTokens.filter((token) => token.special).map((token) => token.id));
}
