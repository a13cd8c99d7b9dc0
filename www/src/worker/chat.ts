// A conversation as the model receives it.

import type { Tokenizer } from "subword";
import { encodeChat } from "subword/chat";
import type { ChatSettings } from "../state/settings.ts";
import type { Tokens } from "../tokens.ts";
import { tokenizerNamed } from "./library.ts";
import { optionsFor, spellOut } from "./tokenize.ts";

/** OpenAI publishes no template for these, only a price: three tokens for each message, and three for the reply. */
const PRICED_ENCODINGS = ["o200k_base", "cl100k_base"];
const STAND_IN_MARKERS = ["<|im_start|>", "<|im_sep|>", "<|im_end|>"];
const STAND_IN_TEMPLATE =
  "{% for message in messages %}<|im_start|>{{ message.role }}<|im_sep|>{{ message.content }}<|im_end|>{% endfor %}" +
  "{% if add_generation_prompt %}<|im_start|>assistant<|im_sep|>{% endif %}";

const standIns = new Map<string, Tokenizer>();

export interface Prompt extends Tokens {
  /** The tokens of the messages' own words. The rest is the template's overhead. */
  content: number;
  /** The count is right, but the markers and their ids are ours. */
  isStandIn: boolean;
}

/** Null if the tokenizer has no chat template. */
export function chat({
  tokenizer: name,
  messages,
  addGenerationPrompt,
}: ChatSettings & { tokenizer: string }): Prompt | null {
  const isStandIn = PRICED_ENCODINGS.includes(name);
  const tokenizer = isStandIn ? standInFor(name) : tokenizerNamed(name);
  if (!isStandIn && Object.keys(tokenizer.chatTemplates).length === 0) return null;

  const ids = encodeChat(tokenizer, messages, {
    addGenerationPrompt,
    template: isStandIn ? STAND_IN_TEMPLATE : undefined,
  });
  const content = messages.reduce((count, message) => count + tokenizer.count(message.content, optionsFor(false)), 0);
  return { ...spellOut(tokenizer, ids), content, isStandIn };
}

function standInFor(name: string): Tokenizer {
  const tokenizer = standIns.get(name) ?? tokenizerNamed(name).clone();
  if (!standIns.has(name)) tokenizer.addTokens(STAND_IN_MARKERS, { special: true });
  standIns.set(name, tokenizer);
  return tokenizer;
}
