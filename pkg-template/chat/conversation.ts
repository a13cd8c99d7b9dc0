// What callers pass to the chat functions, and what a template is told of it.

import { checkBoolean, checkOptions, checkString, checkStrings, mustBe, typeName } from "../check.ts";
import { TokenizerError } from "../errors.ts";
import { handleOf } from "../internal.ts";
import type { Tokenizer } from "../tokenizer.ts";
import type { TextOptions } from "../types.ts";

/** One turn. Fields are named as templates read them, and any others are passed on too. */
export interface ChatMessage {
  /** Usually `system`, `user`, `assistant` or `tool`. */
  role: string;
  /** Text, or parts such as `{ type: "text", text }` if the template takes them. */
  content?: string | readonly object[] | null;
  name?: string;
  tool_calls?: readonly object[];
  tool_call_id?: string;
  reasoning_content?: string;
}

export interface ChatOptions {
  /** Ends with the opening of the assistant's turn. Default: false. */
  addGenerationPrompt?: boolean;
  /** Ends inside the last message, so that the model goes on with it. Default: false. */
  continueFinalMessage?: boolean;
  /** JSON schemas of the functions that the model may call. */
  tools?: readonly object[];
  /** Passages for a template that supports retrieval. */
  documents?: readonly object[];
  /** The name of one of the model's templates, or Jinja source. */
  template?: string;
  /** Further variables for the template, such as `{ enable_thinking: false }`. */
  variables?: Record<string, unknown>;
  /** The markers that messages may spell. Default: `"none"`. */
  allowedSpecial?: TextOptions["allowedSpecial"];
}

export type Fields = Record<string, unknown>;

/** A call's arguments, checked. */
export interface Chat extends Omit<ChatOptions, "allowedSpecial"> {
  messages: readonly (ChatMessage & Fields)[];
  allowed: "all" | readonly string[];
  /** `bos_token` and its kin. */
  tokens: Record<string, string>;
}

const OPTIONS = [
  "addGenerationPrompt",
  "continueFinalMessage",
  "tools",
  "documents",
  "template",
  "variables",
  "allowedSpecial",
] as const;

export const isObject = (value: unknown): value is Fields => typeName(value) === "Object";

function checkObjects(name: string, value: unknown): void {
  if (!Array.isArray(value)) throw mustBe(name, "an array of objects", value);
  const stray = value.findIndex((item) => !isObject(item));
  if (stray >= 0) throw mustBe(`${name}[${stray}]`, "an object", value[stray]);
}

function checkAllowed(tokenizer: Tokenizer, allowed: ChatOptions["allowedSpecial"] = "none"): Chat["allowed"] {
  if (allowed === "all") return allowed;
  if (allowed === "none") return [];
  if (!["Array", "Set"].includes(typeName(allowed))) throw mustBe("allowedSpecial", '"all", "none" or a list', allowed);
  const tokens = checkStrings("allowedSpecial", [...allowed]);
  const stray = tokens.find((token) => tokenizer.tokenToId(token) === undefined);
  if (stray !== undefined) throw mustBe("each of allowedSpecial", "a token of this tokenizer", stray);
  return tokens;
}

export function checkChat(tokenizer: Tokenizer, messages: readonly ChatMessage[], given?: ChatOptions): Chat {
  handleOf(tokenizer);
  const { allowedSpecial, ...options } = checkOptions(given, OPTIONS);
  checkObjects("messages", messages);
  if (messages.length === 0) throw new TokenizerError("INVALID_ARGUMENT", "messages is empty; pass at least one");
  messages.forEach(({ role, content }, i) => {
    checkString(`messages[${i}].role`, role);
    if (typeof (content ?? "") !== "string" && typeof content !== "object") {
      throw mustBe(`messages[${i}].content`, "a string or an array of parts", content);
    }
  });
  const { addGenerationPrompt = false, continueFinalMessage = false, template = "", variables = {} } = options;
  checkBoolean("addGenerationPrompt", addGenerationPrompt);
  if (checkBoolean("continueFinalMessage", continueFinalMessage) && addGenerationPrompt) {
    throw new TokenizerError("INVALID_ARGUMENT", "pass either continueFinalMessage or addGenerationPrompt, not both");
  }
  checkString("template", template);
  checkObjects("tools", options.tools ?? []);
  checkObjects("documents", options.documents ?? []);
  if (!isObject(variables)) throw mustBe("variables", "an object", variables);
  const roles = Object.entries(tokenizer.specialTokens).map(([role, token]) => [`${role}_token`, token]);
  const tokens = [...roles, ...Object.entries(variables)].filter(
    ([name, value]) => name.endsWith("_token") && typeof value === "string",
  );
  return {
    ...options,
    messages: messages as Chat["messages"],
    allowed: checkAllowed(tokenizer, allowedSpecial),
    tokens: Object.fromEntries(tokens),
  };
}

/** A message without its empty fields. Templates read reasoning under two names, and APIs send it under three. */
export function tidyMessage(message: Fields): Fields {
  const fields = Object.fromEntries(Object.entries(message).filter(([, value]) => value != null));
  const reasoning = fields.reasoning_content ?? fields.thinking ?? fields.reasoning;
  return reasoning === undefined ? fields : { thinking: reasoning, ...fields, reasoning_content: reasoning };
}

/** The messages, with `suffix` after the last one's text. */
export function extendLastMessage(messages: readonly Fields[], suffix: string): Fields[] {
  const last = messages.at(-1);
  const parts: unknown[] = Array.isArray(last?.content) ? last.content : [];
  const open = parts.findLast((part) => isObject(part) && typeof part.text === "string") as Fields | undefined;
  if (!open && typeof last?.content !== "string") {
    throw new TokenizerError("INVALID_ARGUMENT", "continueFinalMessage needs a last message that has text");
  }
  const extendPart = (part: unknown) => (part === open ? { ...open, text: open?.text + suffix } : part);
  return [...messages.slice(0, -1), { ...last, content: open ? parts.map(extendPart) : last?.content + suffix }];
}
