// Counting for OpenAI's encodings, with only the calls that a lite one has.

import { mustBe } from "../../check.ts";
import { TokenizerError } from "../../errors.ts";
import { closedModelAdvice, knownEncoding } from "../../models.ts";
import type { TextOptions } from "../../types.ts";
import { sum } from "../fields.ts";
import type { Counter } from "../fit.ts";
import type { Options } from "../options.ts";
import { contentsOf } from "./contents.ts";
import { harmony } from "./harmony.ts";
import { hostedCounter } from "./hosted.ts";

/** One of OpenAI's encodings, lite or whole. */
export interface OpenAiEncoding {
  count(text: string, options?: TextOptions): number;
  encode(text: string, options?: TextOptions): Uint32Array;
}

export type ChatEncodingName = "cl100k_base" | "o200k_base" | "o200k_harmony";

/** Which of the encodings of OpenAI's chat models this is, by the ids of its special tokens. */
export function identify(encoding: OpenAiEncoding): ChatEncodingName | undefined {
  if (typeof encoding?.encode !== "function") throw mustBe("tokenizer", "a tokenizer", encoding);
  const has = (token: string, id: number) =>
    `${encoding.encode(token, { addSpecialTokens: false, allowedSpecial: "all" })}` === `${id}`;
  if (has("<|endoftext|>", 199_999)) return has("<|start|>", 200_006) ? "o200k_harmony" : "o200k_base";
  return has("<|endoftext|>", 100_257) ? "cl100k_base" : undefined;
}

/** Refuses a `model` whose tokenizer is secret, or that does not use the encoding of this `name`. */
export function checkModel({ model = "" }: Options, name: ChatEncodingName | undefined): void {
  const advice = closedModelAdvice(model);
  if (advice) throw new TokenizerError("UNKNOWN_MODEL", advice);
  const wanted = knownEncoding(model);
  if (wanted === undefined || name === undefined || wanted === name) return;
  const reason = `${model} uses ${wanted}, not ${name}; pass that encoding`;
  throw new TokenizerError("INVALID_ARGUMENT", reason, { option: "model" });
}

/** Refuses what only a template could put in a prompt. */
export function checkNoDocuments({ documents = [] }: Options): void {
  if (documents.length === 0) return;
  const reason = "OpenAI's formats have no place for documents; put their text in a message";
  throw new TokenizerError("UNSUPPORTED", reason, { option: "documents", namesOption: true });
}

export const textOptions = ({ allowed }: Options): TextOptions => ({
  addSpecialTokens: false,
  allowedSpecial: allowed.length === 0 ? "none" : allowed,
});

export function openAiCounter(encoding: OpenAiEncoding, name: ChatEncodingName, options: Options): Counter {
  checkNoDocuments(options);
  // Roles and names come again and again, and so does every text while `fitChat` searches.
  const [counted, forText] = [new Map([["", 0]]), textOptions(options)];
  const count = (text: string) => {
    const tokens = counted.get(text) ?? encoding.count(text, forText);
    counted.set(text, tokens);
    return tokens;
  };
  if (name === "o200k_harmony") {
    return (entries) =>
      sum(harmony(contentsOf(entries), options), ({ text, isMarker }) => (isMarker ? 1 : count(text)));
  }
  // The API always opens a reply, so here that is the default.
  const counter = hostedCounter(
    options.tools ?? [],
    options.addGenerationPrompt ?? !options.continueFinalMessage,
    count,
  );
  return (entries) => counter(contentsOf(entries));
}
