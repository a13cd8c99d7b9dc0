// OpenAI does not publish the text that its models see, only how to count it. The figures are from "How to count tokens
// with tiktoken" in its cookbook.

import type { Tokenizer } from "../tokenizer.ts";
import { type Chat, type Fields, isObject } from "./conversation.ts";

const PER_MESSAGE = 3;
const PER_NAME = 1;
const PER_REPLY = 3;
const PER_PARAMETER_LIST = 3;
const PER_PARAMETER = 3;
const PER_ENUM = -3;
const PER_ENUM_ITEM = 3;
const PER_TOOL_LIST = 12;

/** Tokens per function in cl100k_base and o200k_base, each known by the id of its `<|endoftext|>`. */
const PER_FUNCTION = new Map<number | undefined, number>([
  [100257, 10],
  [199999, 7],
]);

type Count = (text: unknown) => number;

const sum = <T>(items: readonly T[], count: (item: T) => number) => items.reduce((all, item) => all + count(item), 0);
const fieldsOf = (value: unknown): Fields => (isObject(value) ? value : {});
const itemsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const describe = ({ description }: Fields) => String(description ?? "").replace(/\.$/, "");

function countMessage({ role, name, content, tool_calls, tool_call_id }: Fields, count: Count): number {
  const texts = Array.isArray(content) ? content.map((part) => fieldsOf(part).text) : [content];
  const calls = itemsOf(tool_calls).map((call) => fieldsOf(fieldsOf(call).function));
  const values = [role, name, tool_call_id, ...texts, ...calls.flatMap((call) => [call.name, call.arguments])];
  return PER_MESSAGE + (name == null ? 0 : PER_NAME) + sum(values, count);
}

function countParameter([name, schema]: [string, unknown], count: Count): number {
  const fields = fieldsOf(schema);
  const choices = fields.enum ? PER_ENUM + sum(itemsOf(fields.enum), (item) => PER_ENUM_ITEM + count(item)) : 0;
  return PER_PARAMETER + choices + count(`${name}:${fields.type ?? ""}:${describe(fields)}`);
}

function countFunction(tool: object, count: Count): number {
  const fields = fieldsOf(fieldsOf(tool).function ?? tool);
  const parameters = Object.entries(fieldsOf(fieldsOf(fields.parameters).properties));
  const list = parameters.length > 0 ? PER_PARAMETER_LIST + sum(parameters, (p) => countParameter(p, count)) : 0;
  return count(`${fields.name}:${describe(fields)}`) + list;
}

/** The tokens of a prompt, or `undefined` if there is a template or this is not an encoding of OpenAI's chat models. */
export function countForOpenAi(tokenizer: Tokenizer, chat: Chat): number | undefined {
  if (chat.template !== undefined || Object.keys(tokenizer.chatTemplates).length > 0) return undefined;
  const perFunction = PER_FUNCTION.get(tokenizer.addedTokens.find((token) => token.content === "<|endoftext|>")?.id);
  if (perFunction === undefined) return undefined;
  const options = { addSpecialTokens: false, allowedSpecial: chat.allowed };
  const count: Count = (value) =>
    value == null ? 0 : tokenizer.count(typeof value === "string" ? value : JSON.stringify(value), options);
  const tools = chat.tools ?? [];
  // The API always opens a reply, so here that is the default.
  const opensReply = chat.addGenerationPrompt ?? !chat.continueFinalMessage;
  return (
    sum(chat.messages, (message) => countMessage(message, count)) +
    (tools.length > 0 ? PER_TOOL_LIST + sum(tools, (tool) => perFunction + countFunction(tool, count)) : 0) +
    (opensReply ? PER_REPLY : 0)
  );
}
