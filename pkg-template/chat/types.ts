// What callers pass to the chat functions, and what they get.

import type { TextOptions } from "../types.ts";

/** A message of transformers, OpenAI, Anthropic or the AI SDK. A template also sees any other fields. */
export interface ChatMessage {
  /** Usually `system`, `developer`, `user`, `assistant` or `tool`. */
  role: string;
  /** Text, or parts such as `{ type: "text", text }`. */
  content?: string | readonly object[] | null;
  /** The content of the AI SDK's UI messages. */
  parts?: readonly object[];
  name?: string;
  tool_calls?: readonly object[] | null;
  tool_call_id?: string;
  reasoning_content?: string | null;
}

/** An item of OpenAI's Responses that is not a message, such as a `function_call`. */
export type ResponseItem = { type: string } | { type?: "item_reference" | null; id: string };

/** An element of a conversation. */
export type ChatItem = ChatMessage | ResponseItem;

export interface ChatOptions {
  /** Ends with the opening of the assistant's turn. Default: false, but true in OpenAI's own formats. */
  addGenerationPrompt?: boolean;
  /** Ends inside the last message, so that the model goes on with it. Default: false. */
  continueFinalMessage?: boolean;
  /** JSON schemas of the functions that the model may call, in OpenAI's or Anthropic's shapes. */
  tools?: readonly object[];
  /** Passages for a template that supports retrieval. */
  documents?: readonly object[];
  /** The name of one of the model's templates, or Jinja source. */
  template?: string;
  /** Further variables for the template, such as `{ enable_thinking: false }`. */
  variables?: Record<string, unknown>;
  /** The markers that messages may spell. Default: `"none"`. */
  allowedSpecial?: TextOptions["allowedSpecial"];
  /** The tokens of an image, a sound or a file. It gets the part as the message holds it. */
  countMedia?(part: { type?: string; [field: string]: unknown }): number;
  /** An OpenAI model's name, so that its images are counted by OpenAI's published rule. */
  model?: string;
}

export interface FitOptions extends ChatOptions {
  /** The most tokens that the conversation may take. */
  maxTokens: number;
}

export interface FittedChat<Item> {
  /** The leading system and developer messages, and the newest whole turns. */
  messages: Item[];
  /** `countChat` of those. */
  count: number;
  /** How many messages were left out. */
  dropped: number;
}

export interface EncodedChat {
  ids: Uint32Array;
  /** The message whose content each token holds, or -1 for the template's own. */
  messageIds: Int32Array;
  /** 1 for what the model would have written, and 0 for all else. */
  assistantMask: Uint8Array;
}
