// One token explained, among its neighbours at every stage.

import type { ExplainedToken, Explanation, Span, Tokenizer } from "subword";
import { labelsOf } from "./labels.ts";
import { cluster } from "./layout.ts";
import { tokenizerNamed } from "./library.ts";
import { type Making, makingOf } from "./making.ts";
import { optionsFor, type TextRequest } from "./tokenize.ts";

/** Of a long word, Unigram's choice is shown for this many tokens on each side. */
const NEIGHBOURS = 3;

/** `text` is the context: the whole text if it is short, or else a stretch around the token. */
export interface InspectRequest extends TextRequest {
  /** The token is the `skip`th, from 0, of those with this id that begin at or after `start`. */
  target: { id: number; start: number; skip: number; fromTemplate: boolean };
  /** The part of the context whose stages are wanted. */
  passage: Span;
}

export interface Inspection {
  token: ExplainedToken;
  /** The text that it stands for. The spans are those of clusters. */
  source: string;
  making: Making;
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
  const spans = explanation.tokens.flatMap(({ start, end }) => [start, end]);
  const { starts, ends } = cluster(text, spans);
  const clustered = explanation.tokens.map((token, index) => ({ ...token, start: starts[index], end: ends[index] }));
  const touchesPassage = ({ start, end }: Span) => start < passage.end && end > passage.start;

  const token = clustered.filter(({ id, start, kind }) => {
    return id === target.id && (kind === "template" ? target.fromTemplate : start >= target.start);
  })[target.skip];
  if (!token) throw new Error("This token depends on text too far from it to show here. Try a shorter text.");

  const tokens = clustered.filter((other) => {
    return other === token || other.kind === "template" || touchesPassage(other);
  });
  // In context, so that a marker for the start of the text shows only there, and added tokens stay as they are.
  const normalizedUpTo = (end: number) => tokenizer.explain(text.slice(0, end), optionsFor(special)).normalized;
  const index = clustered.indexOf(token);
  return {
    token,
    source: text.slice(spans[2 * index], spans[2 * index + 1]),
    making: makingOf(tokenizer, token.id, wordAround(tokenizer, explanation, index), token.merges),
    text: text.slice(passage.start, passage.end),
    normalized: normalizedUpTo(passage.end).slice(normalizedUpTo(passage.start).length),
    words: explanation.words.filter(touchesPassage).map((word) => word.text),
    tokens,
    context: text,
    labels: labelsOf(
      tokenizer,
      tokens.map(({ id }) => id),
    ),
  };
}

/** The word that the model cut into this token and its neighbours, or nothing if the model did not make the token. */
function wordAround(tokenizer: Tokenizer, { tokens, words }: Explanation, index: number): string {
  const { kind, word } = tokens[index];
  if (kind === "added" || kind === "template") return "";
  if (tokenizer.explainWord("").model === "wordpiece") return words[word].text;
  if (kind !== "model") return "";
  // Unigram's word may be a whole sentence. Any run of its tokens is also the best cut of their own text.
  const isJoined = (at: number) =>
    [tokens[at - 1], tokens[at]].every((token) => token?.kind === "model" && token.word === word) &&
    !tokens[at].token.startsWith("▁");
  let [from, to] = [index, index + 1];
  while (index - from < NEIGHBOURS && isJoined(from)) from--;
  while (to - index <= NEIGHBOURS && isJoined(to)) to++;
  return tokens
    .slice(from, to)
    .map(({ token }) => token)
    .join("");
}
