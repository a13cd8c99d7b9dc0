// One conversation in each SDK's own types. messages.test.js runs these, and has `tsc` check them: there is no cast.
import type Anthropic from "@anthropic-ai/sdk";
import type { ModelMessage, UIMessage } from "ai";
import type OpenAI from "openai";
import type { Tokenizer } from "subword";
import { countChat, encodeChatPlus, fitChat } from "subword/chat";
import { pack } from "subword/collate";
import lite from "subword/lite/o200k_base";
import * as openAi from "subword/openai/chat";

const [question, aside, result, answer] = ["When is high tide?", "I will look.", "At 06:40.", "Early."];
const [id, name, description, input] = ["call_1", "tide", "Tide times.", { port: "Dover" }];
const schema = { type: "object" as const, properties: { port: { type: "string" } } };
const json = JSON.stringify(input);

export const completions: OpenAI.ChatCompletionMessageParam[] = [
  { role: "user", content: [{ type: "text", text: question }] },
  { role: "assistant", content: aside, tool_calls: [{ id, type: "function", function: { name, arguments: json } }] },
  { role: "tool", tool_call_id: id, content: result },
  { role: "assistant", content: answer },
];

export const responses: OpenAI.Responses.ResponseInput = [
  { role: "user", content: [{ type: "input_text", text: question }] },
  {
    type: "message",
    id: "m",
    status: "completed",
    role: "assistant",
    content: [{ type: "output_text", text: aside, annotations: [] }],
  },
  { type: "function_call", call_id: id, name, arguments: json },
  { type: "function_call_output", call_id: id, output: result },
  { role: "assistant", content: answer },
];

export const anthropic: Anthropic.MessageParam[] = [
  { role: "user", content: question },
  {
    role: "assistant",
    content: [
      { type: "text", text: aside },
      { type: "tool_use", id, name, input },
    ],
  },
  { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: [{ type: "text", text: result }] }] },
  { role: "assistant", content: answer },
];

export const model: ModelMessage[] = [
  { role: "user", content: question },
  {
    role: "assistant",
    content: [
      { type: "text", text: aside },
      { type: "tool-call", toolCallId: id, toolName: name, input },
    ],
  },
  {
    role: "tool",
    content: [{ type: "tool-result", toolCallId: id, toolName: name, output: { type: "text", value: result } }],
  },
  { role: "assistant", content: [{ type: "text", text: answer }] },
];

export const ui: UIMessage[] = [
  { id: "1", role: "user", parts: [{ type: "text", text: question }] },
  {
    id: "2",
    role: "assistant",
    parts: [
      { type: "step-start" },
      { type: "text", text: aside },
      { type: "tool-tide", toolCallId: id, state: "output-available", input, output: result },
      { type: "step-start" },
      { type: "source-url", sourceId: "s", url: "https://example.com" },
      { type: "text", text: answer },
    ],
  },
];

export const tools = {
  completions: [
    { type: "function", function: { name, description, parameters: schema } },
  ] as OpenAI.ChatCompletionTool[],
  responses: [{ type: "function", name, description, parameters: schema, strict: null }] as OpenAI.Responses.Tool[],
  anthropic: [{ name, description, input_schema: schema }] as Anthropic.ToolUnion[],
};

/** Never called. What `fitChat` keeps can be sent on as it is. */
export function passTypes(
  tokenizer: Tokenizer,
  reply: OpenAI.ChatCompletionMessage,
  output: OpenAI.Responses.Response,
) {
  const maxTokens = 100;
  const kept: [typeof completions, typeof responses, typeof anthropic, typeof model, typeof ui] = [
    fitChat(tokenizer, completions, { maxTokens, tools: tools.completions }).messages,
    openAi.fitChat(lite, responses, { maxTokens, tools: tools.responses }).messages,
    fitChat(tokenizer, anthropic, { maxTokens, tools: tools.anthropic }).messages,
    fitChat(lite, model, { maxTokens, countMedia: (part) => (part.type === "image" ? 85 : 0) }).messages,
    openAi.fitChat(tokenizer, ui, { maxTokens }).messages,
  ];
  const labels: Int32Array = pack(tokenizer, [encodeChatPlus(tokenizer, ui)], { length: 8 }).labels;
  // @ts-expect-error A message has a role.
  countChat(tokenizer, [{ content: "Hi" }]);
  return [kept, labels, countChat(tokenizer, [...completions, reply]), countChat(tokenizer, output.output)];
}
