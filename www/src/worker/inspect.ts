// One token explained, among its neighbours at every stage.

import type { ExplainedToken, Span } from "subword";
import { labelsOf } from "./labels.ts";
import { tokenizerNamed } from "./library.ts";
import { optionsFor, type TextRequest } from "./tokenize.ts";

/** `text` is the context: the whole text if it is short, or else a stretch around the token. */
export interface InspectRequest extends TextRequest {
  /** The token is the `skip`th, from 0, of those with this id that begin at or after `start`. */
  target: { id: number; start: number; skip: number; fromTemplate: boolean };
  /** The part of the context whose stages are wanted. */
  passage: Span;
}

export interface Inspection {
  token: ExplainedToken;
  /** The passage at each stage. `tokens` holds the template's too. */
  text: string;
  normalized: string;
  words: string[];
  tokens: ExplainedToken[];
  /** The context that the tokens' spans refer to. */
  context: string;
  labels: Map<number, string>;
}

export function inspect({ tokenizer: name, text, special, target, passage }: InspectRequest): Inspection {
  const tokenizer = tokenizerNamed(name);
  const explanation = tokenizer.explain(text, optionsFor(special));
  const touchesPassage = ({ start, end }: Span) => start < passage.end && end > passage.start;

  const token = explanation.tokens.filter(({ id, start, kind }) => {
    return id === target.id && (kind === "template" ? target.fromTemplate : start >= target.start);
  })[target.skip];
  if (!token) throw new Error("This token depends on text too far from it to show here. Try a shorter text.");

  const tokens = explanation.tokens.filter((other) => {
    return other === token || other.kind === "template" || touchesPassage(other);
  });
  // Normalised in context, so that a marker for the start of the text shows only there.
  const normalizedUpTo = (end: number) => tokenizer.normalize(text.slice(0, end));
  const parts = token.merges.flatMap(({ left, right, result }) => [left, right, result]);
  return {
    token,
    text: text.slice(passage.start, passage.end),
    normalized: normalizedUpTo(passage.end).slice(normalizedUpTo(passage.start).length),
    words: explanation.words.filter(touchesPassage).map((word) => word.text),
    tokens,
    context: text,
    labels: labelsOf(tokenizer, [...parts, ...tokens.map(({ id }) => id)]),
  };
}
