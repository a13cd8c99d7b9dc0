// Finding, compiling and rendering a chat template.

import { Template } from "@huggingface/jinja";
import { TokenizerError } from "../errors.ts";
import type { Tokenizer } from "../tokenizer.ts";
import { type Chat, extendLastMessage, type Fields, tidyMessage } from "./conversation.ts";
import { Markers } from "./markers.ts";
import { asPython, PYTHON, strip } from "./python.ts";
import { Signer } from "./signature.ts";
import { isLiteral, rewrite } from "./syntax.ts";

/** Compiled templates kept for each tokenizer. Callers can pass any number of their own. */
const MAX_CACHED = 8;

function refusal(what: string, cause: unknown): TokenizerError {
  const reason = cause instanceof Error ? cause.message : String(cause);
  return new TokenizerError("CHAT_TEMPLATE", `the chat template ${what}: ${reason}`, { cause });
}

function parse(source: string): Template {
  try {
    // Jinja reads every kind of line break as a line feed.
    const template = new Template(source.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n"));
    rewrite(template, asPython);
    return template;
  } catch (cause) {
    throw refusal("cannot be parsed", cause);
  }
}

function renderWhole(template: Template, chat: Chat, messages: readonly Fields[]): string {
  const { tools = null, documents = null, addGenerationPrompt = false } = chat;
  const variables = { tools, documents, add_generation_prompt: addGenerationPrompt, ...chat.variables, ...chat.tokens };
  const attempt = (messages: readonly Fields[]) => template.render({ ...variables, ...PYTHON, messages });
  const tidied = messages.map(tidyMessage);
  // A tool call has no content. Templates disagree on how that is to be said, and fail on the other ways.
  const contents = tidied.every((message) => "content" in message) ? [] : [null, ""];
  let failure: unknown;
  for (const variant of [tidied, ...contents.map((content) => tidied.map((message) => ({ content, ...message })))]) {
    try {
      return attempt(variant);
    } catch (cause) {
      failure ??= cause;
    }
  }
  const parted = messages.findIndex(({ content }) => Array.isArray(content));
  const hint = parted < 0 ? "" : ` (messages[${parted}].content is in parts; most templates take only a string)`;
  throw refusal(`refused this conversation${hint}`, failure);
}

function render(template: Template, chat: Chat): string {
  if (!chat.continueFinalMessage) return renderWhole(template, chat, chat.messages);
  // The space after the tag shows whether the template trims the message. No change of case alters digits.
  const tag = crypto.getRandomValues(new Uint32Array(4)).join("");
  const text = renderWhole(template, chat, extendLastMessage(chat.messages, `${tag} `));
  const end = text.lastIndexOf(tag);
  if (end < 0) throw refusal("cannot continue the last message", "it leaves out that message's text");
  const kept = text.slice(0, end).replaceAll(tag, "");
  return text.startsWith(" ", end + tag.length) ? kept : strip("rstrip", kept);
}

/** A template, compiled for one tokenizer. */
export class ChatTemplate {
  readonly markers: Markers;
  readonly #plain: Template;
  readonly #signed: Template;
  readonly #signer: Signer;

  constructor(tokenizer: Tokenizer, source: string) {
    const literals: string[] = [];
    this.#plain = parse(source);
    rewrite(this.#plain, (node) => {
      if (isLiteral(node)) literals.push(node.value);
      return node;
    });
    this.markers = new Markers(tokenizer, [...literals, ...Object.values(tokenizer.specialTokens)]);
    this.#signer = new Signer(this.markers, literals);
    this.#signed = parse(source);
    rewrite(this.#signed, (node) => this.#signer.signNode(node));
  }

  render(chat: Chat): string {
    return render(this.#plain, chat);
  }

  /** The same text in pieces, with the markers that the template itself wrote at the odd places. */
  renderPieces(chat: Chat): string[] {
    const text = this.render(chat);
    const signed = render(this.#signed, this.#signer.signChat(chat));
    const roles = chat.messages.map(({ role }) => role);
    const pieces = this.#signer.verify(text, signed, roles);
    if (!pieces) {
      const advice = 'if you trust the messages, pass allowedSpecial: "all"';
      throw refusal("alters its own markers, so they cannot be told from those in messages", advice);
    }
    return pieces;
  }
}

function chooseSource(templates: Readonly<Record<string, string>>, { template, tools }: Chat): string {
  const names = Object.keys(templates);
  const name = template ?? (tools && names.includes("tool_use") ? "tool_use" : "default");
  const source = names.includes(name) ? templates[name] : /\{[{%]/.test(name) ? name : undefined;
  if (source !== undefined) return source;
  const problem = names.length > 0 || template ? `no chat template named ${JSON.stringify(name)}` : "no chat template";
  const others = names.length > 0 ? `one of ${names.join(", ")}, or ` : "";
  const fix = `pass as \`template\` ${others}Jinja source, or load a chat model's whole folder`;
  throw new TokenizerError("CHAT_TEMPLATE", `this tokenizer has ${problem}; ${fix}`);
}

/** Keyed by a tokenizer's list of added tokens, which is replaced when tokens are added. */
const compiled = new WeakMap<object, Map<string, ChatTemplate>>();

export function chooseTemplate(tokenizer: Tokenizer, chat: Chat): ChatTemplate {
  const source = chooseSource(tokenizer.chatTemplates, chat);
  const cache = compiled.get(tokenizer.addedTokens) ?? new Map<string, ChatTemplate>();
  const template = cache.get(source) ?? new ChatTemplate(tokenizer, source);
  if (cache.size >= MAX_CACHED) cache.clear();
  compiled.set(tokenizer.addedTokens, cache.set(source, template));
  return template;
}
