import fc from "fast-check";
import { countChat, encodeChat, encodeChatPlus, fitChat } from "subword/chat";
import { pack } from "subword/collate";
import o200k from "subword/o200k_base";
import harmony from "subword/o200k_harmony";
import { describe, expect, test } from "vitest";
import { models, qwen3, refusal, say, smollm2, user } from "./models.js";

const tool_calls = [{ id: "a", type: "function", function: { name: "tide", arguments: { days: 3 } } }];

describe("fitChat", () => {
  /** A result comes in a user's message here, as Anthropic has it, and still starts no turn. */
  const turn = ([words, calls]) => [
    ...user("猫 word".repeat(words)),
    ...(calls ? [say("assistant", null, { tool_calls })] : []),
    ...(calls
      ? user([
          { type: "tool_result", tool_use_id: "a", content: "06:40" },
          { type: "text", text: "So?" },
        ])
      : []),
    say("assistant", "Early."),
  ];

  test.for(Object.entries({ o200k, harmony, qwen3 }))("keeps the most whole turns on %s", ([, tokenizer]) => {
    // Qwen 3's template has no place for a developer.
    const second = tokenizer === qwen3 ? "system" : "developer";
    const shapes = fc.array(fc.tuple(fc.nat(200), fc.boolean()), { minLength: 1, maxLength: 25 });
    const property = fc.property(shapes, fc.nat(4000), (shapes, maxTokens) => {
      const [head, turns] = [[say("system", "Be brief."), say(second, "Be kind.")], shapes.map(turn)];
      const candidates = turns.map((_, i) => [...head, ...turns.slice(i).flat()]);
      const messages = candidates.find((messages) => countChat(tokenizer, messages) <= maxTokens);
      const keep = () => fitChat(tokenizer, candidates[0], { maxTokens });
      if (!messages) return void expect(keep).toThrow(refusal("INVALID_ARGUMENT", "the last turn takes"));
      const dropped = candidates[0].length - messages.length;
      expect(keep()).toEqual({ messages, count: countChat(tokenizer, messages), dropped });
    });
    fc.assert(property, { seed: 1, numRuns: 25 });
  });

  test("keeps a greeting if it fits, and a conversation that has no turn", () => {
    const messages = [say("system", "Be brief."), say("assistant", "Hello."), ...user("Hi")];
    const maxTokens = countChat(o200k, messages);
    expect([0, 1].map((less) => fitChat(o200k, messages, { maxTokens: maxTokens - less }).dropped)).toEqual([0, 1]);
    expect(fitChat(o200k, [messages[0]], { maxTokens }).messages).toEqual([messages[0]]);
    expect(() => fitChat(o200k, messages)).toThrow(refusal("INVALID_ARGUMENT", "maxTokens"));
  });
});

describe("encodeChatPlus", () => {
  /** The stretches of tokens whose `column` passes `test`. */
  function stretches(tokenizer, ids, column, test) {
    const runs = [];
    ids.forEach((id, i) => {
      if (test(column[i]) && column[i] !== column[i - 1]) runs.push([]);
      if (test(column[i])) runs.at(-1).push(id);
    });
    return runs.map((run) => tokenizer.decode(run, { skipSpecialTokens: false }));
  }
  function learnt(tokenizer, messages, options) {
    const { ids, assistantMask } = encodeChatPlus(tokenizer, messages, options);
    expect(ids).toEqual(encodeChat(tokenizer, messages, options));
    return stretches(tokenizer, ids, assistantMask, Boolean);
  }
  const messages = [...user("Two 🦜?"), say("assistant", "Four."), ...user("Four."), say("assistant", "Five.")];

  test.for([
    ["smollm2", "Four.<|im_end|>", "Five.<|im_end|>"],
    ["llama3_1", "Four.<|eot_id|>", "Five.<|eot_id|>"],
    ["gemma3", "Four.<end_of_turn>", "Five.<end_of_turn>"],
    ["deepseek_v3", "Four.<｜end▁of▁sentence｜>", "Five.<｜end▁of▁sentence｜>"],
    ["qwen3", "Four.<|im_end|>", "<think>\n\n</think>\n\nFive.<|im_end|>"],
  ])("marks the assistant's turns and each message on %s", ([name, ...turns]) => {
    for (const addGenerationPrompt of [false, true]) {
      expect(learnt(models[name], messages, { addGenerationPrompt })).toEqual(turns);
    }
    const { ids, messageIds } = encodeChatPlus(models[name], messages);
    expect(stretches(models[name], ids, messageIds, (id) => id >= 0)).toEqual(messages.map(({ content }) => content));
    expect([...new Set(messageIds)]).toEqual([-1, 0, 1, 2, 3]);
  });

  test("follows Qwen 3 as it drops earlier reasoning, and leaves out a tool's result", () => {
    const thinking = (content, more) => say("assistant", content, { reasoning_content: "Hm.", ...more });
    const chat = [
      ...user("Hi"),
      thinking("Yes?"),
      ...user("When?"),
      thinking("", { tool_calls }),
      say("tool", "06:40"),
      thinking("Early."),
    ];
    expect(learnt(qwen3, chat)).toEqual([
      "Yes?<|im_end|>",
      '<think>\nHm.\n</think>\n\n<tool_call>\n{"name": "tide", "arguments": {"days": 3}}\n</tool_call><|im_end|>',
      "<think>\nHm.\n</think>\n\nEarly.<|im_end|>",
    ]);
  });

  test("marks an empty turn, and a continued one", () => {
    const chat = [...user(""), say("assistant", ""), ...user("Hi"), say("assistant", "One,")];
    expect(learnt(smollm2, chat, { continueFinalMessage: true })).toEqual(["<|im_end|>", "One,"]);
  });

  const TURN = "<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n";
  test.for([
    ["that has no generation prompt", TURN, ""],
    ["that always has one", TURN, "<|im_start|>assistant\n"],
    ["that ends the whole text", TURN, "{{ '<|im_start|>assistant\n' if add_generation_prompt else '<|endoftext|>' }}"],
    ["that has no header", "{{ '[' + m.content + ']\n' if m.role == 'user' else m.content + eos_token }}", ""],
  ])("marks the turns on a template %s", ([, turn, ending]) => {
    const template = `{% for m in messages %}${turn}{% endfor %}${ending}`;
    expect(learnt(smollm2, messages, { template })).toEqual(["Four.<|im_end|>", "Five.<|im_end|>"]);
  });

  test("takes a template's generation blocks, even from within a macro", () => {
    const template = `{% macro turn(m) %}<|im_start|>{% generation %}{{ m.content }}{% endgeneration %}<|im_end|>{% endmacro %}
      {%- for m in messages %}{{ turn(m) | trim }}{% endfor %}`;
    expect(learnt(smollm2, messages.slice(2), { template })).toEqual(["Four.", "Five."]);
  });

  test("marks gpt-oss's channels", () => {
    const turns = ["<|channel|>final<|message|>Four.<|end|>", "<|channel|>final<|message|>Five.<|return|>"];
    expect(learnt(harmony, messages)).toEqual(turns);
  });

  test("numbers the caller's messages, however they are converted", () => {
    const results = ["A", "B"].map((content) => ({ type: "tool_result", tool_use_id: "a", content }));
    const { ids, messageIds } = encodeChatPlus(qwen3, [
      ...user("Hi"),
      say("assistant", "", { tool_calls }),
      ...user(results),
      ...user("C"),
    ]);
    expect([2, 3].map((place) => qwen3.decode(ids.filter((_, i) => messageIds[i] === place)))).toEqual(["AB", "C"]);
  });
});

test("pack gives chats' labels from their masks", () => {
  const chats = ["Yes.", "No, not at all."].map((text) =>
    encodeChatPlus(smollm2, [...user("Hi"), say("assistant", text)]),
  );
  const { ids, labels, attentionMask, segmentIds } = pack(smollm2, chats, { length: 128 });
  const wanted = chats.flatMap(({ ids, assistantMask }) => Array.from(ids, (id, i) => (assistantMask[i] ? id : -100)));
  expect([...ids.filter((_, i) => attentionMask[i])]).toEqual(chats.flatMap((chat) => [...chat.ids]));
  expect([...labels]).toEqual([...wanted, ...Array(128 - wanted.length).fill(-100)]);
  expect([...new Set(segmentIds)]).toEqual([1, 2, 0]);

  const parted = pack(smollm2, chats, { length: 7, separator: "<|endoftext|>" });
  expect([...parted.labels.filter((id) => id >= 0)]).toEqual(wanted.filter((id) => id >= 0));
  expect(parted.ids[chats[0].ids.length]).toBe(smollm2.tokenToId("<|endoftext|>"));
  expect(() => pack(smollm2, [chats[0], "text"], { length: 8 })).toThrow(refusal("INVALID_ARGUMENT", "texts[1]"));
});
