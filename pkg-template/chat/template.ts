// A model's Jinja template, which runs in a wasm module of its own.

import { mustBe } from "../check.ts";
import { fromRefusal, type Refusal, TokenizerError } from "../errors.ts";
import type { Template } from "../generated/chat.js";
import type { Tokenizer } from "../tokenizer.ts";
import { templates } from "../wasm-chat.ts";
import { encoderOf, namedTokensOf } from "./engine.ts";
import { toJson } from "./fields.ts";
import type { Format } from "./format.ts";
import type { Entry } from "./messages.ts";
import type { Options } from "./options.ts";

/** Compiled templates kept for each tokenizer. Callers can pass any number of their own. */
const MAX_CACHED = 8;

/** An escaped backslash, or the escape of half a surrogate pair, which UTF-8 cannot hold. */
const LONE_SURROGATE = /\\\\|\\ud[89a-f]../g;

/** What a template may leave out. */
interface Losses {
  mustBeWhole: boolean;
  optionalMedia: boolean;
}

const AS_TRANSFORMERS: Losses = { mustBeWhole: false, optionalMedia: false };
const WHOLE: Losses = { mustBeWhole: true, optionalMedia: false };

/** Keyed by a tokenizer's list of added tokens, which is replaced when tokens are added. */
const compiled = new WeakMap<object, Map<string, Template>>();

function chooseSource(named: Readonly<Record<string, string>>, { template, tools }: Options): string {
  const names = Object.keys(named);
  const name = template ?? (tools && names.includes("tool_use") ? "tool_use" : "default");
  const source = names.includes(name) ? named[name] : /\{[{%]/.test(name) ? name : undefined;
  if (source !== undefined) return source;
  const problem = names.length > 0 || template ? `no chat template named ${JSON.stringify(name)}` : "no chat template";
  const others = names.length > 0 ? `one of ${names.join(", ")}, or ` : "";
  const fix = `pass as \`template\` ${others}Jinja source, or load a chat model's whole folder`;
  throw new TokenizerError("CHAT_TEMPLATE", `this tokenizer has ${problem}; ${fix}`);
}

function compile(tokenizer: Tokenizer, source: string): Template {
  const { addedTokens } = tokenizer;
  const cache = compiled.get(addedTokens) ?? new Map<string, Template>();
  const cached = cache.get(source);
  if (cached) return cached;
  const template = new (templates().Template)(
    source,
    addedTokens.map(({ content }) => content),
    Uint32Array.from(addedTokens, ({ id }) => id),
    Uint8Array.from(addedTokens, ({ special }) => Number(special)),
    namedTokensOf(tokenizer),
  );
  if (cache.size >= MAX_CACHED) {
    for (const old of cache.values()) old.free();
    cache.clear();
  }
  compiled.set(addedTokens, cache.set(source, template));
  return template;
}

/** Runs `body` on the template, so that any failure is a `TokenizerError`. */
function run<T>(tokenizer: Tokenizer, source: string, body: (template: Template) => T): T {
  try {
    return body(compile(tokenizer, source));
  } catch (thrown) {
    if (thrown instanceof TokenizerError) throw thrown;
    if (Array.isArray(thrown)) throw fromRefusal(thrown as Refusal);
    // A trap leaves the template borrowed for good.
    compiled.delete(tokenizer.addedTokens);
    templates().resetStack();
    const reason = `the chat template ran out of memory, or nests its values too deep (${thrown})`;
    throw new TokenizerError("LIMIT_EXCEEDED", reason, { cause: thrown });
  }
}

function wellFormedJson(name: string, value: unknown): string | undefined {
  const json = value == null ? undefined : toJson(name, value);
  return json?.includes("\\ud") ? json.replace(LONE_SURROGATE, (match) => (match.length > 2 ? "\ufffd" : match)) : json;
}

function allowedIds(tokenizer: Tokenizer, { allowed }: Options): Uint32Array | undefined {
  if (allowed === "all") return undefined;
  return Uint32Array.from(allowed, (token) => {
    const id = tokenizer.tokenToId(token);
    if (id === undefined) throw mustBe("each of allowedSpecial", "a token of this tokenizer", token);
    return id;
  });
}

export function templateFormat(tokenizer: Tokenizer, options: Options): Format {
  const source = chooseSource(tokenizer.chatTemplates, options);
  const encoder = encoderOf(tokenizer);
  const now = new Date();
  const common = {
    tools: wellFormedJson("tools", options.tools),
    documents: wellFormedJson("documents", options.documents),
    variables: wellFormedJson("variables", options.variables),
    addGenerationPrompt: options.addGenerationPrompt === true,
    continueFinalMessage: options.continueFinalMessage === true,
    allowedIds: allowedIds(tokenizer, options),
    now: now.getTime() / 1000 - now.getTimezoneOffset() * 60,
  };
  const ask = <T>(entries: readonly Entry[], losses: Losses, body: (it: Template, request: object) => T) => {
    const messages = wellFormedJson(
      "messages",
      entries.map(({ message }) => message),
    );
    const places = Uint32Array.from(entries, ({ source }) => source);
    return run(tokenizer, source, (template) => body(template, { ...common, ...losses, messages, places }));
  };
  const encode = (template: Template, request: object) => template.encode(request, encoder);
  return {
    render: (entries) => ask(entries, AS_TRANSFORMERS, (template, request) => template.render(request)),
    encode: (entries) => ask(entries, AS_TRANSFORMERS, encode),
    // Media has been priced by now, so it is no loss if the template has no place for it.
    count: (entries) =>
      ask(entries, { ...WHOLE, optionalMedia: entries.some(({ media }) => media.length > 0) }, encode).length,
    encodePlus(entries) {
      const columns = ask(entries, WHOLE, (template, request) => template.encodePlus(request, encoder));
      const length = columns.length / 3;
      const places = new Int32Array(columns.buffer, columns.byteOffset + 4 * length, length);
      return {
        ids: columns.slice(0, length),
        messageIds: places.map((place) => (place < 0 ? place : entries[place].source)),
        assistantMask: new Uint8Array(columns.subarray(2 * length)),
      };
    },
  };
}
