// `subword/chat`: from a conversation to a model's input, through the model's own template.

import { type Counter, countWhole, fitTurns } from "./chat/fit.ts";
import type { Format } from "./chat/format.ts";
import { readMessages } from "./chat/messages.ts";
import { checkModel, identify, type OpenAiEncoding, openAiCounter } from "./chat/openai/counter.ts";
import { harmonyFormat } from "./chat/openai/harmony-format.ts";
import { type Options, readOptions } from "./chat/options.ts";
import { templateFormat } from "./chat/template.ts";
import type { ChatItem, ChatMessage, ChatOptions, EncodedChat, FitOptions, FittedChat } from "./chat/types.ts";
import { handleOf } from "./internal.ts";
import type { Tokenizer } from "./tokenizer.ts";

export type { ChatItem, ChatMessage, ChatOptions, EncodedChat, FitOptions, FittedChat };

/** The name of OpenAI's encoding, if this is one and no template is at hand. */
function withoutTemplate(tokenizer: Tokenizer | OpenAiEncoding, options: Options) {
  const named = (tokenizer as Partial<Tokenizer> | undefined)?.chatTemplates ?? {};
  const name = options.template === undefined && Object.keys(named).length === 0 ? identify(tokenizer) : undefined;
  checkModel(options, name);
  return name;
}

function formatOf(tokenizer: Tokenizer, options: Options): Format {
  if (withoutTemplate(tokenizer, options) === "o200k_harmony") return harmonyFormat(tokenizer, options);
  handleOf(tokenizer);
  return templateFormat(tokenizer, options);
}

function counterOf(tokenizer: Tokenizer | OpenAiEncoding, options: Options): Counter {
  const name = withoutTemplate(tokenizer, options);
  return name ? openAiCounter(tokenizer, name, options) : formatOf(tokenizer as Tokenizer, options).count;
}

/**
 * The conversation as the text that the model was trained on.
 *
 * In a string, the template's markers and those that a message spells look alike. For ids, use `encodeChat`.
 */
export function renderChat<Item extends ChatItem>(
  tokenizer: Tokenizer,
  messages: readonly Item[],
  options?: ChatOptions,
): string {
  return formatOf(tokenizer, readOptions(options)).render(readMessages(messages));
}

/** The ids of `renderChat`'s text, in which only the template can write a special token or a turn or tool marker. */
export function encodeChat<Item extends ChatItem>(
  tokenizer: Tokenizer,
  messages: readonly Item[],
  options?: ChatOptions,
): Uint32Array {
  return formatOf(tokenizer, readOptions(options)).encode(readMessages(messages));
}

/** `encodeChat`'s ids, with the message that each comes from and a mask of those that the model would have written. */
export function encodeChatPlus<Item extends ChatItem>(
  tokenizer: Tokenizer,
  messages: readonly Item[],
  options?: ChatOptions,
): EncodedChat {
  return formatOf(tokenizer, readOptions(options)).encodePlus(readMessages(messages));
}

/** The tokens of a prompt: `encodeChat`'s and those of its media, or for OpenAI's hosted models their accounting. */
export function countChat<Item extends ChatItem>(
  tokenizer: Tokenizer | OpenAiEncoding,
  messages: readonly Item[],
  options?: ChatOptions,
): number {
  return countWhole((checked) => counterOf(tokenizer, checked), messages, options);
}

/** The leading system and developer messages, and as many of the newest whole turns as fit in `maxTokens`. */
export function fitChat<Item extends ChatItem>(
  tokenizer: Tokenizer | OpenAiEncoding,
  messages: readonly Item[],
  options: FitOptions,
): FittedChat<Item> {
  return fitTurns((checked) => counterOf(tokenizer, checked), messages, options);
}
