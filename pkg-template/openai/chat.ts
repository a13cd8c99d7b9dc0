// `subword/openai/chat`: counting conversations for OpenAI's models, with no template engine.

import { type Counter, countWhole, fitTurns } from "../chat/fit.ts";
import { checkModel, identify, type OpenAiEncoding, openAiCounter } from "../chat/openai/counter.ts";
import type { Options } from "../chat/options.ts";
import type { ChatItem, ChatMessage, ChatOptions, FitOptions, FittedChat } from "../chat/types.ts";
import { TokenizerError } from "../errors.ts";

export type { ChatItem, ChatMessage, ChatOptions, FitOptions, FittedChat, OpenAiEncoding };

function counterOf(encoding: OpenAiEncoding, options: Options): Counter {
  const name = identify(encoding);
  checkModel(options, name);
  const templates = Object.keys((encoding as { chatTemplates?: object }).chatTemplates ?? {});
  if (name !== undefined && options.template === undefined && templates.length === 0) {
    return openAiCounter(encoding, name, options);
  }
  const reason = "subword/openai/chat counts only for cl100k_base, o200k_base and o200k_harmony, with no template";
  throw new TokenizerError("CHAT_TEMPLATE", `${reason}; use subword/chat`);
}

/** The tokens of a prompt: by OpenAI's accounting, or for gpt-oss in the harmony format. */
export function countChat<Item extends ChatItem>(
  encoding: OpenAiEncoding,
  messages: readonly Item[],
  options?: ChatOptions,
): number {
  return countWhole((checked) => counterOf(encoding, checked), messages, options);
}

/** The leading system and developer messages, and as many of the newest whole turns as fit in `maxTokens`. */
export function fitChat<Item extends ChatItem>(
  encoding: OpenAiEncoding,
  messages: readonly Item[],
  options: FitOptions,
): FittedChat<Item> {
  return fitTurns((checked) => counterOf(encoding, checked), messages, options);
}
