// `subword/chat`: from a conversation to a model's input, through the model's own template.

import { type ChatMessage, type ChatOptions, checkChat } from "./chat/conversation.ts";
import { AS_RENDERED, encodeAuthored } from "./chat/encode.ts";
import { countForOpenAi } from "./chat/openai.ts";
import { chooseTemplate } from "./chat/template.ts";
import type { Tokenizer } from "./tokenizer.ts";

export type { ChatMessage, ChatOptions };

/**
 * The conversation as the text that the model was trained on.
 *
 * In a string, the template's markers and those that a message spells look alike. For ids, use `encodeChat`.
 */
export function renderChat(tokenizer: Tokenizer, messages: readonly ChatMessage[], options?: ChatOptions): string {
  const chat = checkChat(tokenizer, messages, options);
  return chooseTemplate(tokenizer, chat).render(chat);
}

/** The ids of `renderChat`'s text, in which only the template can write a special token or a turn or tool marker. */
export function encodeChat(tokenizer: Tokenizer, messages: readonly ChatMessage[], options?: ChatOptions): Uint32Array {
  const chat = checkChat(tokenizer, messages, options);
  const template = chooseTemplate(tokenizer, chat);
  if (chat.allowed === "all") return tokenizer.encode(template.render(chat), AS_RENDERED);
  return encodeAuthored(tokenizer, template.renderPieces(chat), template.markers, chat.allowed);
}

/** The length of `encodeChat`'s ids, or for OpenAI's encodings the prompt's tokens by OpenAI's published accounting. */
export function countChat(tokenizer: Tokenizer, messages: readonly ChatMessage[], options?: ChatOptions): number {
  const count = countForOpenAi(tokenizer, checkChat(tokenizer, messages, options));
  return count ?? encodeChat(tokenizer, messages, options).length;
}
