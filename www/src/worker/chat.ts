// A conversation as the model receives it.

import type { Tokenizer } from "subword";
import { type ChatMessage, countChat, encodeChatPlus, fitChat, renderChat } from "subword/chat";
import { messageOf } from "../format.ts";
import type { ChatSettings } from "../schema.ts";
import { MUTED, type Tokens } from "../tokens.ts";
import { layOut, spellOut } from "./layout.ts";
import { tokenizerNamed } from "./library.ts";

/** OpenAI publishes no template for these, only a price: three tokens for each message, and three for the reply. */
const PRICED_ENCODINGS = ["o200k_base", "cl100k_base"];
const STAND_IN_MARKERS = ["<|im_start|>", "<|im_sep|>", "<|im_end|>"];
const STAND_IN_TEMPLATE =
  "{% for message in messages %}<|im_start|>{{ message.role }}<|im_sep|>{{ message.content }}" +
  "{% for call in message.tool_calls or [] %}{{ call.function | tojson }}{% endfor %}<|im_end|>{% endfor %}" +
  "{% if add_generation_prompt %}<|im_start|>assistant<|im_sep|>{% endif %}";

/** Its format is published, and built in. */
const HARMONY = "o200k_harmony";

const standIns = new Map<string, Tokenizer>();

export interface ChatRequest extends ChatSettings {
  tokenizer: string;
}

export interface Prompt extends Tokens {
  /** For a stand-in, this may be more than is drawn. */
  count: number;
  /** The tokens of each message's own words, or null for one that the budget drops. */
  perMessage: (number | null)[];
  /** How many tokens the assistant's mask covers. */
  masked: number;
  /** The count is right, but the markers and their ids are ours. */
  isStandIn: boolean;
}

/** Null if the tokenizer has no chat template. */
export function chat({ tokenizer: name, ...settings }: ChatRequest): Prompt | null {
  const real = tokenizerNamed(name);
  const isStandIn = PRICED_ENCODINGS.includes(name);
  if (!isStandIn && name !== HARMONY && Object.keys(real.chatTemplates).length === 0) return null;

  const { addGenerationPrompt, fit, budget, showMask } = settings;
  const options = { addGenerationPrompt, tools: toolsIn(settings.tools) };
  const all = conversationOf(settings.messages);
  const messages = fit ? fitChat(real, all, { ...options, maxTokens: budget }).messages : all;

  const tokenizer = isStandIn ? standInFor(name) : real;
  const drawn = isStandIn ? { addGenerationPrompt, template: STAND_IN_TEMPLATE } : options;
  const { ids, messageIds, assistantMask } = encodeChatPlus(tokenizer, messages, drawn);
  const tokens = over(renderChat(tokenizer, messages, drawn), tokenizer, ids);
  if (showMask) tokens.tints = tokens.tints.map((tint, index) => (assistantMask[index] ? tint : MUTED));

  const counts = messages.map(() => 0);
  for (const message of messageIds) if (message >= 0) counts[message]++;
  return {
    ...tokens,
    count: isStandIn ? countChat(real, messages, options) : ids.length,
    perMessage: all.map((message) => counts[messages.indexOf(message)] ?? null),
    masked: assistantMask.reduce((sum, bit) => sum + bit, 0),
    isStandIn,
  };
}

/** Decoding would not give the text back: Llama 2 puts a space after each marker. */
function over(text: string, tokenizer: Tokenizer, ids: Uint32Array): Tokens {
  const read = tokenizer.encodePlus(text, { addSpecialTokens: false, allowedSpecial: "all" });
  // They differ only if a message spells a marker, which stays text in `ids`.
  const isSame = read.ids.length === ids.length && read.ids.every((id, index) => id === ids[index]);
  return isSame ? layOut(tokenizer, text, ids, read.offsets) : spellOut(tokenizer, ids);
}

function conversationOf(messages: ChatSettings["messages"]): ChatMessage[] {
  // A result answers the call before it. Mistral's template wants an id of nine characters.
  let call = { id: "call00000", name: "tool" };
  return messages.map(({ role, content }, index) => {
    if (role === "tool result") return { role: "tool", tool_call_id: call.id, name: call.name, content };
    if (role !== "tool call") return { role, content };
    const { name, arguments: given = {} } = parse(content, `Message ${index + 1}`) ?? {};
    if (typeof name !== "string") throw new Error(`Message ${index + 1} must be like {"name": "…", "arguments": {…}}.`);
    call = { id: `call${String(index).padStart(5, "0")}`, name };
    const calls = [{ id: call.id, type: "function", function: { name, arguments: given } }];
    return { role: "assistant", content: null, tool_calls: calls };
  });
}

function toolsIn(json: string): object[] | undefined {
  return json.trim() ? [parse(json, "The list of tools")].flat() : undefined;
}

function parse(json: string, what: string) {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new Error(`${what} is not JSON: ${messageOf(error)}`);
  }
}

function standInFor(name: string): Tokenizer {
  const tokenizer = standIns.get(name) ?? tokenizerNamed(name).clone();
  if (!standIns.has(name)) tokenizer.addTokens(STAND_IN_MARKERS, { special: true });
  standIns.set(name, tokenizer);
  return tokenizer;
}
