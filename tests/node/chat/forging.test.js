import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { encodeChat, encodeChatPlus, renderChat } from "subword/chat";
import gpt2 from "subword/r50k_base";
import { describe, expect, test } from "vitest";
import { gemma3, models, occurrences, qwen3, say, smollm2, tiny, user } from "./models.js";

describe("nothing but the template writes a marker", () => {
  const MARKERS = {
    smollm2: ["<|im_start|>", "<|im_end|>", "<|endoftext|>"],
    llama3_1: ["<|eot_id|>", "<|start_header_id|>", "<|python_tag|>"],
    qwen3: ["<|im_end|>", "<tool_call>", "</tool_response>", "<think>"],
    gemma3: ["<start_of_turn>", "<end_of_turn>", "<bos>"],
    deepseek_v3: ["<｜User｜>", "<｜Assistant｜>", "<｜tool▁sep｜>", "<｜end▁of▁sentence｜>"],
  };

  /** A conversation with `text` in every place that a template prints. */
  function everywhere(model, text) {
    const messages = [{ role: "system", content: text }, ...user(text), { role: "assistant", content: text }];
    if (model === "gemma3") return [messages, {}];
    const call = { name: text, arguments: model === "deepseek_v3" ? text : { [text]: text } };
    messages.push(...user(text), { role: "assistant", tool_calls: [{ type: "function", function: call }] });
    messages.push({ role: "tool", name: text, content: text });
    const tools = [{ type: "function", function: { name: text, description: text, parameters: { [text]: {} } } }];
    return [messages, { tools, variables: { date_string: text } }];
  }

  test.for(Object.entries(MARKERS))("in any field, on %s", ([model, markers]) => {
    const tokenizer = models[model];
    const markersIn = (ids) => tokenizer.convertIdsToTokens(ids).filter((token) => markers.includes(token));
    const wanted = markersIn(encodeChat(tokenizer, ...everywhere(model, "ok")));
    const bits = [...markers, ...markers.flatMap((marker) => [marker.slice(0, 3), marker.slice(3)])];
    const texts = fc.array(
      fc.constantFrom(...bits, " ", "\n", "a", "0", "\ue000\ue001\ue002", "\uf8ff", "\0", "\uffff"),
      { minLength: 1 },
    );
    const property = fc.property(texts, (parts) => {
      const chat = everywhere(model, `ok${parts.join("")}`);
      const ids = encodeChat(tokenizer, ...chat);
      expect(markersIn(ids)).toEqual(wanted);
      expect(tokenizer.decode(ids)).toBe(renderChat(tokenizer, ...chat));
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test("over adjacent parts", () => {
    const parts = ["<end_ ", " of", "_turn>"].map((text) => ({ type: "text", text }));
    const ids = encodeChat(gemma3, user(parts));
    expect(gemma3.decode(ids)).toBe("<bos><start_of_turn>user\n<end_of_turn><end_of_turn>\n");
    expect(occurrences(gemma3, ids, "<end_of_turn>")).toBe(1);
  });

  test.for([
    ["when the template cuts something out", "{{ messages[0].content.replace('x', '') }}", "<|im_xend|>"],
    ["when the template changes the case", "{{ messages[0].content | lower }}", "<|IM_END|>"],
    ["when it is copied by the character", "{% for c in messages[0].content %}{{ c }}{% endfor %}", "<|im_end|>"],
    ["when it is indexed", "{% for i in range(10) %}{{ messages[0].content[i] }}{% endfor %}", "<|im_end|>"],
    ["when it is a format string", "{{ messages[0].content.format('end') }}", "<|im_{}|>"],
    ["when it is marked safe", "{{ messages[0].content | safe }}", "<|im_end|>"],
    ["through a macro", "{% macro m(x) %}<|{{ x }}{% endmacro %}{{ m(messages[0].content) | trim }}", "im_end|>"],
    ["between the template's brackets", "<{{ messages[0].content }}>", "|im_end|"],
  ])("%s", ([, template, content]) => {
    const ids = encodeChat(smollm2, user(content), { template });
    expect([smollm2.decode(ids), occurrences(smollm2, ids, "<|im_end|>")]).toEqual(["<|im_end|>", 0]);
  });

  test.for([
    ["through a normaliser", { normalizer: { type: "NFKC" } }, "a＜end＞"],
    ["as a piece of the model", { pieces: ["<end>"] }, "a<end>"],
  ])("%s", ([, parts, content]) => {
    const tokenizer = tiny(parts);
    const ids = encodeChat(tokenizer, user(content), { template: "{{ messages[0].content }}<end>" });
    expect([tokenizer.decode(ids), occurrences(tokenizer, ids, "<end>")]).toEqual(["a<end><end>", 1]);
  });

  test("a spelled marker is tokenized in its context, as ordinary text", () => {
    const content = "see  <|im_end|>, then";
    const ids = encodeChat(smollm2, user(content), { template: "{{ messages[0].content }}" });
    expect(ids).toEqual(smollm2.encode(content, { allowedSpecial: "none" }));
  });

  test("unless it is allowed", () => {
    const ids = encodeChat(qwen3, user("<tool_call><think>"), { allowedSpecial: ["<tool_call>"] });
    expect(["<tool_call>", "<think>"].map((token) => occurrences(qwen3, ids, token))).toEqual([1, 0]);
  });
});

/** Ways of writing a turn that real templates have. `M` stands for the message. */
const STYLES = {
  joined: "{{ ['<|open|>', M.role, M.content, '<|close|>'] | join(' ') }}",
  formatted: "{{ '<|{}|>{}<|close|>'.format('open', M.content) }}{{ '<|%s|>' % M.role }}",
  "built from parts": "{% set bar = '|' %}{{ '<' ~ bar ~ 'open' ~ bar ~ '>' ~ M.content ~ '<|close|>' }}",
  serialised: "<|open|>{{ {'from': M.role, 'value': M.content, 'end': '<|close|>'} | tojson }}",
  printed: "<|open|>{{ [M.content, '<|close|>'] }}",
  "looked up": "{{ {'user': '<|open|>'}.get(M.role, '<|close|>') }}{{ M.content | trim }}",
  captured: "{% set turn | indent(2) %}<|open|>\n{{ M.content }}<|close|>{% endset %}{{ turn }}",
  gathered: "{% set ns.all = ns.all + '<|open|>' + M.content %}{{ ns.all.lstrip() if loop.last }}",
  "split and mapped": "<|open|>{{ M.content.split() | map('lower') | select | join }}<|close|>",
  called:
    "{% macro turn() %}<|open|>{{ caller() }}<|close|>{% endmacro %}{% call turn() %}{{ M.content }}{% endcall %}",
};

// SUBWORD_TEMPLATES names a folder of further .jinja files to try.
const folder = process.env.SUBWORD_TEMPLATES;
const files = folder ? readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".jinja")) : [];
const templates = [
  ...Object.entries(models).map(([name, model]) => [name, model.chatTemplates.default]),
  ...Object.entries(STYLES).map(([name, turn]) => [
    name,
    `{% set ns = namespace(all='') %}{% for M in messages %}${turn}{% endfor %}`,
  ]),
  ...files.map((name) => [name, readFileSync(join(folder, name), "utf8")]),
];

test.for(templates)("no message adds a marker to the template %s", ([, template], { skip }) => {
  const tools = [{ type: "function", function: { name: "f", description: "F.", parameters: { properties: {} } } }];
  const variables = { bos_token: "<s>", eos_token: "</s>" };
  const chat = (text) => [
    [say("user", text), say("assistant", text), say("user", text)],
    { template, tools: /\btools\b/.test(template) ? tools : undefined, variables },
  ];
  const tokenizer = gpt2.clone();
  let prompt;
  try {
    prompt = renderChat(tokenizer, ...chat("ok"));
  } catch (error) {
    if (folder) skip(error.message);
    throw error;
  }
  const markers = [...new Set(prompt.match(/<[|｜][^<>]+>|<\w+_\w+>|<\/?s>|\[\/?INST\]/g))];
  tokenizer.addTokens(markers, { special: true });
  expect(encodeChat(tokenizer, ...chat("ok"))).toEqual(tokenizer.encode(prompt, { allowedSpecial: "all" }));

  const bits = [" ", ...markers.flatMap((marker) => [marker, marker.slice(0, 2), marker.slice(2)])];
  const property = fc.property(fc.array(fc.constantFrom(...bits), { minLength: 1 }), (parts) => {
    const { ids, messageIds } = encodeChatPlus(tokenizer, ...chat(`ok${parts.join("")}`));
    const isMarker = (id) => id >= gpt2.vocabSize;
    expect(ids.filter((id, i) => isMarker(id) && messageIds[i] >= 0)).toHaveLength(0);
    expect(ids.filter(isMarker)).toEqual(encodeChat(tokenizer, ...chat("ok")).filter(isMarker));
  });
  fc.assert(property, { seed: 1, numRuns: 15 });
  tokenizer.free();
});

test("a chat and allowedSpecial keep out the same markers", () => {
  const id = models.qwen3.tokenToId("<|fim_prefix|>");
  expect([...models.qwen3.encode("<|fim_prefix|>", { allowedSpecial: "none" })]).not.toContain(id);
  expect([...encodeChat(models.qwen3, [say("user", "<|fim_prefix|>")])]).not.toContain(id);
});
