import { readFileSync } from "node:fs";
import { encodeChat as rivalEncodeChat } from "gpt-tokenizer/model/gpt-4o";
import * as chat from "subword/chat";
import cl100k from "subword/cl100k_base";
import lite from "subword/lite/o200k_base";
import liteHarmony from "subword/lite/o200k_harmony";
import o200k from "subword/o200k_base";
import harmony from "subword/o200k_harmony";
import { countChat, fitChat } from "subword/openai/chat";
import gpt2 from "subword/r50k_base";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { functionCallingTestCases } from "../../../node_modules/gpt-tokenizer/esm/fixtures/functionCallingTestCases.js";
import { recorded } from "../../support/recorded.js";

const say = (role, content) => ({ role, content });
const user = (content) => [say("user", content)];
const tool = (name, description, parameters) => ({ type: "function", function: { name, description, parameters } });

describe("OpenAI's accounting", () => {
  const messages = [say("system", "Be brief."), ...user("Ça va? 猫")];

  test("agrees with gpt-tokenizer, in both entries and on a lite encoding", () => {
    const counts = [countChat, chat.countChat].flatMap((count) => [count(o200k, messages), count(lite, messages)]);
    expect(counts).toEqual(Array(4).fill(rivalEncodeChat(messages).length));
    expect(fitChat(lite, messages, { maxTokens: 99 })).toEqual(chat.fitChat(o200k, messages, { maxTokens: 99 }));
  });

  test("a name costs its tokens and one more, and text parts cost their text", () => {
    const cost = (message) => countChat(o200k, [{ role: "user", ...message }]) - countChat(o200k, user(""));
    expect(cost({ name: "Ada_L" })).toBe(o200k.count("Ada_L") + 1);
    expect(cost({ content: [{ type: "text", text: "<|endoftext|>" }] })).toBe(o200k.count("<|endoftext|>"));
  });

  test("gives what the API reported for the tool in OpenAI's cookbook", () => {
    const properties = {
      location: { type: "string", description: "The city and state, e.g. San Francisco, CA" },
      unit: { type: "string", description: "The unit of temperature to return", enum: ["celsius", "fahrenheit"] },
    };
    const parameters = { type: "object", properties, required: ["location"] };
    const tools = [tool("get_current_weather", "Get the current weather in a given location", parameters)];
    const messages = [
      say("system", "You are a helpful assistant that can answer to questions about the weather."),
      ...user("What's the weather like in San Francisco?"),
    ];
    expect([cl100k, o200k].map((encoding) => countChat(encoding, messages, { tools }))).toEqual([105, 101]);
  });

  // A forced call is no option here. And a nested description is counted, though the first models were not shown it.
  const isComparable = ({ function_call, functions = [] }) =>
    !function_call && !/"properties":.*"properties":.*"description"/.test(JSON.stringify(functions));
  test.for(functionCallingTestCases.filter(isComparable))("gives gpt-tokenizer's recorded count %#", (request) => {
    const tools = request.functions?.map((definition) => ({ type: "function", function: definition }));
    expect(countChat(o200k, request.messages, { tools })).toBe(request.tokens);
  });

  test.for([
    (leaf) => ({ properties: { a: { type: "object", properties: { b: leaf } } } }),
    (leaf) => ({ properties: { a: { type: "array", items: leaf } } }),
    (leaf) => ({ properties: { a: { anyOf: [leaf, { type: "null" }] } } }),
    (leaf) => ({ properties: { a: { oneOf: [leaf] } } }),
    (leaf) => ({ properties: { a: { type: "object", additionalProperties: leaf } } }),
    (leaf) => ({
      properties: { a: { $ref: "#/$defs/a" } },
      $defs: { a: { properties: { leaf, a: { $ref: "#/$defs/a" } } } },
    }),
  ])("counts a nested schema %#", (nest) => {
    const parameters = { type: "object", ...nest({ type: "string", description: "word ".repeat(1000) }) };
    const count = countChat(o200k, user("Hi"), { tools: [tool("f", "", parameters)] });
    expect(count).toBeGreaterThan(1000);
    expect(count).toBeLessThan(1100);
  });

  test.for([
    [o200k, { tools: [{ type: "web_search" }] }, "tools[0] (web_search)"],
    [o200k, { documents: [{ text: "a" }] }, "documents"],
    [o200k, { model: "claude-sonnet-4-5" }, "Anthropic"],
    [o200k, { model: "gemini-2.5-pro" }, "Google"],
    [cl100k, { model: "gpt-4o" }, "o200k_base"],
    [o200k, { template: "{{ 1 }}" }, "subword/chat"],
    [gpt2, {}, "subword/chat"],
  ])("refuses %#: $2", ([encoding, options, words]) => {
    expect(() => countChat(encoding, messages, options)).toThrow(words);
  });
});

describe("an image", () => {
  /** The head of a GIF, which is all that is read. */
  const gif = (width, height) =>
    Buffer.concat([Buffer.from("GIF89a"), Buffer.from(Uint16Array.of(width, height, 0).buffer)]);
  const url = (...size) => `data:image/gif;base64,${gif(...size).toString("base64")}`;
  const cost = (part, options) => countChat(o200k, user([part]), options) - countChat(o200k, user(""));

  // The examples of OpenAI's guide.
  test.for([
    ["gpt-4o", 1024, 1024, "high", 765],
    ["gpt-4o-2024-08-06", 2048, 4096, "high", 1105],
    ["gpt-4o", 4096, 8192, "low", 85],
    ["gpt-6-astra", 1024, 1024, "high", 1229],
    ["gpt-6-astra", 2048, 2048, "high", 3000],
    ["gpt-6-astra", 4096, 512, "high", 2458],
    ["o4-mini", 1800, 2400, "auto", Math.ceil(1452 * 1.72)],
  ])("on %s, of %i by %i in %s detail", ([model, width, height, detail, tokens]) => {
    expect(cost({ type: "image_url", image_url: { url: url(width, height), detail } }, { model })).toBe(tokens);
  });

  test.for([
    { type: "input_image", image_url: url(1024, 1024), detail: "auto" },
    { type: "image", source: { type: "base64", media_type: "image/gif", data: gif(1024, 1024).toString("base64") } },
    { type: "image", image: gif(1024, 1024) },
    { type: "image", image: new URL(url(1024, 1024)) },
    { type: "file", mediaType: "image/gif", url: url(1024, 1024) },
  ])("is measured in the shape %#", (part) => {
    expect(cost(part, { model: "gpt-4o" })).toBe(765);
  });

  test("in a real file is measured", () => {
    const image = readFileSync(new URL("../../../docs/playground.png", import.meta.url));
    const same = { type: "image", image: gif(image.readUInt32BE(16), image.readUInt32BE(20)) };
    expect(cost({ type: "image", image: image.toString("base64") }, { model: "o4-mini" })).toBe(
      cost(same, { model: "o4-mini" }),
    );
  });

  test("of unknown size or on an unknown model is left to countMedia", () => {
    const remote = { type: "image_url", image_url: { url: "https://example.com/a.png" } };
    expect(() => cost(remote, { model: "gpt-4o" })).toThrow("its size cannot be read");
    expect(() => cost({ type: "image", image: gif(8, 8) }, { model: "gpt-99" })).toThrow("no rule is known");
    expect(() => cost(remote, { countMedia: () => undefined })).toThrow("countMedia's result");
    expect(cost(remote, { model: "gpt-4o", countMedia: () => 300 })).toBe(300);
  });
});

describe("gpt-oss, as OpenAI's harmony library writes it", () => {
  test.for(recorded("harmony"))("$name", ({ date, messages, options, ids }) => {
    vi.setSystemTime(new Date(`${date}T12:00`));
    onTestFinished(() => vi.useRealTimers());
    expect(chat.renderChat(harmony, messages, options)).toBe(harmony.decode(ids, { skipSpecialTokens: false }));
    expect([...chat.encodeChat(harmony, messages, options)]).toEqual(ids);
    expect(countChat(liteHarmony, messages, options)).toBe(ids.length);
  });
});
