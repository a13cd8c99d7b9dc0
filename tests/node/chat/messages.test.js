import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { convertToModelMessages } from "ai";
import { countChat, encodeChat, renderChat } from "subword/chat";
import o200k from "subword/o200k_base";
import harmony from "subword/o200k_harmony";
import { describe, expect, test } from "vitest";
import { deepseek, gemma3, models, qwen3, refusal, say, smollm2, user } from "./models.js";
import * as sdks from "./shapes.ts";

const shapes = { ...sdks };

const { llama3_1: llama } = models;
const long = "word ".repeat(1000);
const text = (text) => ({ type: "text", text });

describe("the SDKs' shapes", () => {
  test("pass tsc", () => {
    const file = fileURLToPath(new URL("shapes.ts", import.meta.url));
    const flags = [
      "--ignoreConfig",
      "--noEmit",
      "--strict",
      "--skipLibCheck",
      "--module",
      "nodenext",
      "--types",
      "node",
    ];
    const { stdout, status } = spawnSync("npx", ["tsc", ...flags, file], {
      encoding: "utf8",
      shell: process.platform === "win32",
    });
    expect([stdout, status]).toEqual(["", 0]);
  });

  test.for(["responses", "anthropic", "model", "ui"])("%s is the same conversation as Chat Completions'", (shape) => {
    const tools = shapes.tools[shape] ?? shapes.tools.completions;
    for (const tokenizer of [o200k, harmony]) {
      const wanted = countChat(tokenizer, shapes.completions, { tools: shapes.tools.completions });
      expect(countChat(tokenizer, shapes[shape], { tools })).toBe(wanted);
    }
    // An object is written with Python's spaces, and a string as it is.
    const prompt = (messages) => renderChat(qwen3, messages).replace('"port":"', '"port": "');
    expect(prompt(shapes[shape])).toBe(prompt(shapes.completions));
  });

  test("UI messages are read as the AI SDK sends them", async () => {
    expect(renderChat(qwen3, shapes.ui)).toBe(renderChat(qwen3, await convertToModelMessages(shapes.ui)));
  });
});

describe("every text is counted, or refused by its name", () => {
  const call = { toolCallId: "a", toolName: "f" };
  const asked = say("assistant", [{ type: "tool_use", id: "a", name: "f", input: {} }]);
  const CASES = {
    function_call: [say("assistant", null, { function_call: { name: "f", arguments: JSON.stringify({ long }) } })],
    custom: [say("assistant", null, { tool_calls: [{ id: "a", type: "custom", custom: { name: "f", input: long } }] })],
    refusal: [say("assistant", null, { refusal: long })],
    text: [say("assistant", [text("One."), text(long)])],
    thinking: [say("assistant", [{ type: "thinking", thinking: long, signature: "s" }, text("So.")])],
    tool_use: [say("assistant", [text("So."), { type: "tool_use", id: "a", name: "f", input: { long } }])],
    tool_result: [asked, say("user", [{ type: "tool_result", tool_use_id: "a", content: long }])],
    document: [say("assistant", "Yes?"), say("user", [{ type: "document", source: { type: "text", data: long } }])],
    "tool-result": [asked, say("tool", [{ type: "tool-result", ...call, output: { type: "json", value: { long } } }])],
    "dynamic-tool": [
      { role: "assistant", parts: [{ type: "dynamic-tool", ...call, state: "output-error", errorText: long }] },
    ],
    summary_text: [
      { type: "reasoning", id: "r", summary: [{ type: "summary_text", text: long }] },
      say("assistant", "So."),
    ],
    function_call_output: [
      asked,
      { type: "function_call_output", call_id: "a", output: [{ type: "input_text", text: long }] },
    ],
  };

  test.for(Object.entries(CASES))("%s", ([, rest]) => {
    const messages = [...user("Hi"), ...rest];
    for (const tokenizer of [o200k, harmony, qwen3]) expect(countChat(tokenizer, messages)).toBeGreaterThan(1000);
    for (const tokenizer of [smollm2, llama, gemma3, deepseek]) {
      let prompt;
      try {
        prompt = renderChat(tokenizer, messages);
      } catch (error) {
        expect(error.message).toMatch(/no place for messages\[\d\]|must alternate/);
        continue;
      }
      expect(prompt).toContain(long.trim());
      expect(prompt).not.toMatch(/['"]type['"]|\$name/);
    }
  });

  test.for([
    [user([{ type: "hologram", body: long }]), "messages[0].content[0] (hologram)"],
    [user([{ body: long }]), "messages[0].content[0]"],
    [[{ role: "user", text: long }], "messages[0].text"],
    [[{ type: "web_search_call", id: "w" }], "messages[0] (web_search_call)"],
    [[{ type: "reasoning", id: "r", summary: [], encrypted_content: "x" }], "encrypted_content"],
    [[say("assistant", null, { audio: { id: "a" } })], "messages[0].audio"],
    [[say("assistant", [{ type: "redacted_thinking", data: "x" }])], "(redacted_thinking)"],
  ])("%#: $1", ([messages, name]) => {
    for (const tokenizer of [o200k, smollm2, qwen3]) expect(() => countChat(tokenizer, messages)).toThrow(name);
  });

  test("reasoning that a template forgets on purpose is no loss", () => {
    const messages = [...user("Hi"), ...CASES.thinking, ...user("And?")];
    expect(renderChat(qwen3, messages)).toBe(
      renderChat(qwen3, [...user("Hi"), say("assistant", "So."), ...user("And?")]),
    );
    expect(() => renderChat(smollm2, messages)).toThrow(refusal("CHAT_TEMPLATE", "messages[1].content[0] (thinking)"));
  });
});

describe("a template gets the shape that it wants", () => {
  test.for(Object.keys(models))("text parts are their text on %s", (name) => {
    const chat = (wrap) => [say("system", wrap("Be", "brief.")), say("user", wrap("H", "i")), say("assistant", wrap())];
    const joined = renderChat(
      models[name],
      chat((...texts) => texts.join("")),
    );
    expect(
      renderChat(
        models[name],
        chat((...texts) => texts.map(text)),
      ),
    ).toBe(joined);
  });

  test("a string is a part, where only parts are read", () => {
    const template = "{% for part in messages[0].content %}{{ part.text }}{% endfor %}";
    expect(renderChat(smollm2, user("Hi"), { template })).toBe("Hi");
  });

  const calling = (print) =>
    `{% for call in messages[1].tool_calls %}{% set it = call.function.arguments %}${print}{% endfor %}`;
  test.for([
    [qwen3, undefined],
    [deepseek, undefined],
    [smollm2, calling("{{ it | tojson }}")],
    [smollm2, calling("{{ call.function | tojson }}")],
    [smollm2, calling("{{ '' + it }}")],
    [smollm2, calling(`{% for key, value in it.items() %}{"{{ key }}": "{{ value }}"}{% endfor %}`)],
    [smollm2, calling("{{ call.function.name }}{{ it | tojson if it is mapping }}")],
  ])("arguments are an object or JSON: %#", ([tokenizer, template]) => {
    for (const input of [{ port: "Sète" }, '{"port": "Sète"}']) {
      const tool_calls = [{ type: "function", function: { name: "tide", arguments: input } }];
      expect(renderChat(tokenizer, [...user("When?"), say("assistant", null, { tool_calls })], { template })).toContain(
        '{"port": "Sète"}',
      );
    }
  });
});

describe("media through a template", () => {
  const image = { type: "image_url", image_url: { url: `data:image/png;base64,${"A".repeat(4000)}` } };
  const messages = user([text("See"), image]);

  test("has the template's stand-in, and is counted only by countMedia", () => {
    expect(renderChat(gemma3, messages)).toContain("See<start_of_image><end_of_turn>");
    expect(() => countChat(gemma3, messages)).toThrow(refusal("UNSUPPORTED", "messages[0].content[1] (image_url)"));
    const countMedia = (part) => (part === image ? 258 : 0);
    expect(countChat(gemma3, messages, { countMedia })).toBe(encodeChat(gemma3, messages).length + 258);
  });

  test.for(["smollm2", "llama3_1", "qwen3", "deepseek_v3"])("is refused on %s, which has no place for it", (name) => {
    expect(() => renderChat(models[name], messages)).toThrow(
      refusal("CHAT_TEMPLATE", "messages[0].content[1] (image_url)"),
    );
    expect(countChat(models[name], messages, { countMedia: () => 9 })).toBe(countChat(models[name], user("See")) + 9);
  });
});
