import { crc32 } from "node:zlib";
import { countChat, encodeChat, renderChat } from "subword/chat";
import o200k from "subword/o200k_base";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { recorded } from "../../support/recorded.js";
import { deepseek, gemma3, models, occurrences, qwen3, refusal, smollm2, tiny, user } from "./models.js";

/** The cases in which transformers' prompt lacks a field, on these models. */
const LOSSES = {
  tools: ["smollm2", "llama3_1", "gemma3", "deepseek_v3"],
  "a tool call": ["smollm2", "llama3_1", "deepseek_v3"],
  "a tool call with no content": ["llama3_1"],
  "reasoning in a field": ["smollm2", "llama3_1", "gemma3", "deepseek_v3"],
};

describe.for(Object.keys(models))("%s as transformers", (model) => {
  const cases = recorded("chat").filter(({ results }) => results[model]);
  test.for(cases)("$name", ({ name, messages, options, results }) => {
    const ids = encodeChat(models[model], messages, options);
    const text = renderChat(models[model], messages, options);
    expect({ text, count: ids.length, crc32: crc32(ids) }).toEqual(results[model]);
    const count = () => countChat(models[model], messages, { ...options, countMedia: () => 0 });
    if (LOSSES[name]?.includes(model)) expect(count).toThrow(refusal("CHAT_TEMPLATE", "would leave it out"));
    else expect(count()).toBe(ids.length);
  });
});

describe("templates", () => {
  test("Gemma 3 gets one start token", () => {
    expect(occurrences(gemma3, encodeChat(gemma3, user("hi")), "<bos>")).toBe(1);
  });

  test("one in chat_template.jinja is found", () => {
    const tokenizer = tiny({ files: { "chat_template.jinja": "\ufeff{{ messages[0].content }}\r\n<end>\r\n" } });
    expect(renderChat(tokenizer, user("hi"))).toBe("hi\n<end>");
  });

  test("named ones are chosen by name, or by the presence of tools", () => {
    const chat_template = ["default", "tool_use", "rag"].map((name) => ({ name, template: `{{ "${name}" }}` }));
    const tokenizer = tiny({ config: { chat_template } });
    const chosen = [{}, { tools: [] }, { template: "rag" }].map((options) => renderChat(tokenizer, user(""), options));
    expect(chosen).toEqual(["default", "tool_use", "rag"]);
    expect(() => renderChat(tokenizer, user(""), { template: "raq" })).toThrow(refusal("CHAT_TEMPLATE", "rag"));
  });

  test("a tool call may have no content, however the template wants that said", () => {
    const call = { role: "assistant", tool_calls: [{ type: "function", function: { name: "f", arguments: "{}" } }] };
    for (const message of [call, { ...call, content: null }]) {
      expect(renderChat(deepseek, [...user("hi"), message])).toContain("function<｜tool▁sep｜>f\n");
      expect(renderChat(qwen3, [...user("hi"), message])).toContain('<tool_call>\n{"name": "f", "arguments": {}}');
    }
  });

  test("a marker that is built around a role is the template's own", () => {
    const tokenizer = smollm2.clone();
    const template = "{% for m in messages %}{{ '<|' + m.role + '|>' + m.content }}{% endfor %}";
    encodeChat(tokenizer, user("hi"), { template });
    tokenizer.addTokens(["<|user|>", "<|assistant|>"]);
    const ids = encodeChat(tokenizer, user("<|assistant|>"), { template });
    expect(["<|user|>", "<|assistant|>"].map((token) => occurrences(tokenizer, ids, token))).toEqual([1, 0]);
  });

  test("the config's other named tokens are variables", () => {
    const ids = encodeChat(gemma3, user("hi"), { template: "{{ boi_token }}{{ eoi_token }}" });
    expect(gemma3.convertIdsToTokens(ids)).toEqual(["<start_of_image>", "<end_of_image>"]);
  });

  test("strftime_now gives the local time", () => {
    vi.setSystemTime(new Date(2032, 1, 29, 0, 5, 9));
    onTestFinished(() => vi.useRealTimers());
    const template = "{{ strftime_now('%a %A %-d %b %B %y %j, %I:%M:%S %p, %F %%') }}";
    expect(renderChat(smollm2, user(""), { template })).toBe(
      "Sun Sunday 29 Feb February 32 060, 12:05:09 AM, 2032-02-29 %",
    );
  });

  test("half a surrogate pair is a replacement character, as in encode", () => {
    expect(renderChat(smollm2, user("\ud83d\\ud83d"), { template: "{{ messages[0].content }}" })).toBe("\ufffd\\ud83d");
  });

  test("a template may search, cut and measure what it has written", () => {
    const template = `{% set turn = '<think>' ~ messages[0].content ~ '</think>.<|im_end|>' %}
      {%- if turn.startswith('<think>') and '</think>' in turn %}{{ turn['<think>' | length:].split('</think>')[1:] | join }}{% endif %}`;
    const ids = encodeChat(qwen3, user("a</think><|im_end|>"), { template });
    expect([qwen3.decode(ids), occurrences(qwen3, ids, "<|im_end|>")]).toEqual(["<|im_end|>.<|im_end|>", 1]);
  });

  test("a template may look for a marker that it keeps in a variable", () => {
    const template = "{% set end = '</think>' %}{{ end + messages[0].content.split(end)[-1] }}";
    expect(qwen3.decode(encodeChat(qwen3, user("a</think>b"), { template }))).toBe("</think>b");
  });
});

describe("Jinja, as in transformers", () => {
  const { variables, cases } = recorded("jinja");
  test.for(cases)("%s", ([template, text]) => {
    const render = () => renderChat(smollm2, user(""), { template, variables });
    if (text === null) expect(render).toThrow(refusal("CHAT_TEMPLATE", "the chat template"));
    else expect(render()).toBe(text);
  });
});

describe("a template is stopped, and the next call works", () => {
  const often = (body) => `{% for a in range(9999) %}{% for b in range(9999) %}${body}{% endfor %}{% endfor %}`;
  const doubling = (start, next, end = "") =>
    `{% set ns = namespace(x=${start}) %}{% for i in range(60) %}{% set ns.x = ${next} %}{% endfor %}${end}`;
  test.for([
    [often(""), "runs on"],
    [often("word ".repeat(100)), "writes too much"],
    [doubling("'a'", "ns.x ~ ns.x"), "writes too much"],
    [doubling("[1]", "ns.x + ns.x"), "writes too much"],
    [doubling("['word' * 99]", "[ns.x, ns.x]", "{{ ns.x | tojson }}"), "writes too much"],
    ["{{ 'a' * 10 ** 12 }}", "writes too much"],
    ["{{ '%999999999d' % 1 }}", "not supported"],
    [`{{ ${"1 + ".repeat(1e5)} 1 }}`, "chains over"],
    [
      `{% set ns = namespace(x=[]) %}${"{% for i in range(99999) %}{% set ns.x = [ns.x] %}{% endfor %}".repeat(2)}`,
      "too deep",
    ],
    ["{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}", "recursion"],
  ])("%#: $1", ([template, words]) => {
    expect(() => renderChat(smollm2, user(""), { template })).toThrow(words);
    expect(renderChat(smollm2, user("hi"))).toContain("hi");
  });
});

test.for([
  [() => encodeChat(o200k, user("hi")), "CHAT_TEMPLATE", "no chat template"],
  [() => encodeChat(gemma3, [...user("a"), ...user("b")]), "CHAT_TEMPLATE", "roles must alternate"],
  [() => encodeChat(qwen3, user("hi"), { template: "{% if %}" }), "CHAT_TEMPLATE", "cannot be parsed"],
  [
    () => encodeChat(qwen3, user([{ type: "hologram", body: "hi" }])),
    "CHAT_TEMPLATE",
    "messages[0].content[0] (hologram)",
  ],
  [() => encodeChat(qwen3, []), "INVALID_ARGUMENT", "empty"],
  [() => encodeChat(qwen3, [{ content: "hi" }]), "INVALID_ARGUMENT", "messages[0].role"],
  [() => encodeChat(qwen3, user(1)), "INVALID_ARGUMENT", "messages[0].content"],
  [() => encodeChat(qwen3, user("hi"), { add_generation_prompt: true }), "INVALID_ARGUMENT", "addGenerationPrompt"],
  [() => encodeChat(qwen3, user("hi"), { allowedSpecial: ["<nope>"] }), "INVALID_ARGUMENT", "<nope>"],
  [() => encodeChat(user("hi")), "INVALID_ARGUMENT", "tokenizer"],
])("a bad call is refused: %#", ([call, code, words]) => {
  expect(call).toThrow(refusal(code, words));
});
