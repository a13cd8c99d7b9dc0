// The tokens of the main text, and the one of them that the user is looking at.

import { computed, signal } from "@preact/signals";
import { type Tokens, tokenAfter } from "../tokens.ts";
import type { InspectRequest } from "../worker/inspect.ts";
import type { CountedTokens, TextRequest } from "../worker/tokenize.ts";
import { engine, query } from "./engine.ts";
import { settings } from "./settings.ts";
import { current } from "./tokenizers.ts";

/** Tokens on each side of the selected one that are explained with it, and that the stages show. */
const CONTEXT = 64;
const PASSAGE = 12;

export function textRequest(): TextRequest | undefined {
  return current.value && { tokenizer: current.value.name, text: settings.text.value, special: settings.special.value };
}

export const tokenized = query(textRequest, engine.tokenize);

export const hovered = signal<number>();

/** The index of the selected token, or -1 if there are none. */
export const selected = computed(() => Math.min(settings.token.value, (tokenized.value.value?.ids.length ?? 0) - 1));

export const inspected = query(
  () => {
    const tokens = tokenized.value.value;
    return tokens && selected.value >= 0 ? surroundings(tokens, selected.value) : undefined;
  },
  // A keystroke's own frame goes first.
  (request) => new Promise(requestAnimationFrame).then(() => engine.inspect(request)),
);

/** Explaining a megabyte would take seconds, so only a stretch around the token is sent. */
function surroundings(tokens: CountedTokens, index: number): InspectRequest {
  const { text, ids, starts, ends } = tokens;
  const [from, to] = reach(tokens, index, CONTEXT);
  const [near, far] = reach(tokens, index, PASSAGE);
  const lineStart = text.slice(0, starts[index]).lastIndexOf("\n") + 1;
  const lineEnd = text.indexOf("\n", ends[index] - 1) + 1 || text.length;

  let skip = 0;
  for (let other = tokenAfter(tokens, starts[index]); other < index; other++) skip += Number(ids[other] === ids[index]);
  return {
    ...tokens.request,
    text: text.slice(from, to),
    target: { id: ids[index], start: starts[index] - from, skip, fromTemplate: starts[index] === ends[index] },
    passage: { start: Math.max(near, lineStart) - from, end: Math.min(far, lineEnd) - from },
  };
}

/** The span of the text within `count` tokens of the one at `index`. */
function reach({ text, starts, ends }: Tokens, index: number, count: number): [number, number] {
  return [index > count ? starts[index - count] : 0, ends[index + count] ?? text.length];
}
