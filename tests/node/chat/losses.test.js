import { countChat, encodeChat, encodeChatPlus, fitChat, renderChat } from "subword/chat";
import { expect, test } from "vitest";
import { deepseek, qwen3, refusal, say, smollm2 } from "./models.js";

const hi = say("user", "Hi");
const tool = (name) => ({ type: "function", function: { name, description: "Looks it up." } });
const calling = (content, given = { port: "Sète" }) =>
  say("assistant", content, { tool_calls: [{ type: "function", function: { name: "tides", arguments: given } }] });
const thinking = say("assistant", "Four.", { reasoning_content: "Add them." });
const usersOnly = "{% for m in messages if m.role == 'user' %}{{ m.content }}{% endfor %}";

test.each([
  ["tools[0]", smollm2, [hi], { tools: [tool("tides")] }],
  ["tools[1]", smollm2, [hi], { tools: [tool("a"), tool("b")], template: `{{ tools[0] | tojson }}${usersOnly}` }],
  ["documents[0]", qwen3, [hi], { documents: [{ title: "Tides", text: "High at six." }] }],
  ["messages[1].tool_calls[0]", smollm2, [hi, calling("")], {}],
  ["messages[1].tool_calls[0]", smollm2, [hi, calling("Wait.", {})], {}],
  ["messages[1].tool_calls[0]", deepseek, [hi, calling("")], {}],
  ["messages[0].content (role developer)", qwen3, [say("developer", "Be brief."), hi], {}],
  ["messages[1].content (role assistant)", smollm2, [hi, say("assistant", "Hello"), hi], { template: usersOnly }],
  ["the reasoning of messages[1]", smollm2, [hi, thinking], {}],
])("a count or labels that would lack %s are refused", (name, tokenizer, messages, options) => {
  const expected = refusal("CHAT_TEMPLATE", `no place for ${name}`);
  expect(() => countChat(tokenizer, messages, options)).toThrow(expected);
  expect(() => fitChat(tokenizer, messages, { ...options, maxTokens: 1000 })).toThrow(expected);
  expect(() => encodeChatPlus(tokenizer, messages, options)).toThrow(expected);
  expect(tokenizer.decode(encodeChat(tokenizer, messages, options))).toContain("Hi");
});

test.each([
  ["tools, a call and its result", qwen3, [hi, calling(""), say("tool", "06:40")], { tools: [tool("a"), tool("b")] }],
  ["a call with no content", deepseek, [hi, calling(null)], {}],
  ["documents", smollm2, [hi], { documents: [{ text: "Six." }], template: `{{ documents[0].text }}${usersOnly}` }],
  ["empty lists", smollm2, [hi, say("assistant", "", { tool_calls: [] })], { tools: [], documents: [] }],
])("%s: counted where the template has a place", (_, tokenizer, messages, options) => {
  expect(countChat(tokenizer, messages, options)).toBe(encodeChat(tokenizer, messages, options).length);
});

test("reasoning that a template forgets on purpose is no loss", () => {
  const messages = [hi, thinking, hi, say("assistant", "<think>Hm.</think>"), hi];
  expect(renderChat(qwen3, messages)).not.toMatch(/Add them|Hm/);
  expect(countChat(qwen3, messages)).toBe(encodeChat(qwen3, messages).length);
});

test("fitChat names a message by its place among the caller's", () => {
  const messages = [hi, say("assistant", "Hello"), hi, calling("")];
  expect(() => fitChat(smollm2, messages, { maxTokens: 1000 })).toThrow("messages[3].tool_calls[0]");
});
