// Each test runs in a process of its own, with a cap on WebAssembly's memory, on the heap and on time.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { hubFile } from "../support/hub.js";

const PAGES_PER_MB = 16;
const bertFile = await hubFile("google-bert/bert-base-cased", "tokenizer.json");

/** What `body` returns. It is given BERT, a way to catch a refusal, and the engine's memory. */
async function capped(megabytes, body) {
  const script = `
    let memory;
    WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
      construct(Instance, args) {
        const instance = new Instance(...args);
        memory = instance.exports.memory;
        return instance;
      },
    });
    const { Tokenizer } = await import("subword");
    const { readFileSync } = await import("node:fs");
    const bert = Tokenizer.from(readFileSync(${JSON.stringify(bertFile)}));
    const codeOf = (call) => { try { call(); } catch (error) { return error.code; } };
    console.log(JSON.stringify(await (${body})({ Tokenizer, bert, codeOf, memory })));`;
  const caps = [`--wasm-max-mem-pages=${megabytes * PAGES_PER_MB}`, "--max-old-space-size=1024"];
  const args = [...caps, "--expose-gc", "--input-type=module", "--eval", script];
  return JSON.parse((await promisify(execFile)(process.execPath, args, { timeout: 100_000 })).stdout);
}

test("what is past a limit is refused before memory is taken for it", async () => {
  const { messages, isUsable } = await capped(64, ({ Tokenizer, bert }) => {
    const calls = [
      () => bert.encode("a".repeat(2 ** 28 + 1)),
      () => bert.encodeBatch(Array(300).fill("a".repeat(2 ** 20))),
      () => Tokenizer.from(new Uint8Array(2 ** 28 + 1)),
      () => bert.encode("a", { padding: "max_length", maxLength: 2 ** 31 - 1 }),
      () => bert.encode("a", { padding: true, padToMultipleOf: 2 ** 31 - 1 }),
      () => bert.encodeBatch([...Array(10_000).fill("a"), "a ".repeat(10_000)], { padding: true }),
      () => bert.encodePlus("a ".repeat(200_000), { maxLength: 512, stride: 509, overflow: true }),
      () => bert.encodePlus("a ".repeat(5000), { pair: "a ".repeat(5000), maxLength: 8, overflow: true }),
    ];
    const messageOf = (call) => {
      try {
        call();
      } catch (error) {
        return `${error.code}: ${error.message}`;
      }
    };
    return { messages: calls.map(messageOf), isUsable: bert.count("a") === 3 };
  });
  expect(messages).toEqual(Array(8).fill(expect.stringMatching(/^LIMIT_EXCEEDED: .* the limit of \d+/)));
  expect(isUsable).toBe(true);
});

test("truncating a text far larger than the memory reads only its ends", async () => {
  const found = await capped(32, ({ bert }) => {
    const text = "a b ".repeat(25_000_000);
    return [
      bert.count(text, { maxLength: 512 }),
      bert.encodeBatch(["a", "a"], { pairs: [text, "b"], maxLength: 512, padding: true, truncation: true }).shape,
      bert.count(text, { maxLength: 512, truncationSide: "left" }),
      bert.fits(text, 512),
      ...["right", "left", "middle"].map((side) => bert.count(bert.truncate(text, 512, { side }))),
    ];
  });
  expect(found).toEqual([512, [2, 512], 512, false, 512, 512, 512]);
});

test("a text far larger than the memory is counted, and streamed", async () => {
  const found = await capped(32, ({ bert }) => {
    const [part, stream] = ["a b ".repeat(10_000), bert.encodeStream()];
    let ids = 0;
    for (let i = 0; i < 1000; i++) ids += stream.push(part).length;
    return [bert.count(part.repeat(1000)), ids + stream.flush().length];
  });
  expect(found).toEqual([20_000_002, 20_000_002]);
});

test("running out of memory is a refusal, after which all works", async () => {
  const found = await capped(128, ({ bert, codeOf }) => {
    const text = "a ".repeat(10_000_000);
    const before = bert.encodePlus("still usable");
    const codes = Array.from({ length: 3 }, () => codeOf(() => bert.encodePlus(text)));
    const isSame = JSON.stringify(bert.encodePlus("still usable")) === JSON.stringify(before);
    return [...codes, isSame, bert.count(text.slice(0, 4_000_000))];
  });
  expect(found).toEqual(["LIMIT_EXCEEDED", "LIMIT_EXCEEDED", "LIMIT_EXCEEDED", true, 2_000_002]);
});

test("thousands of refusals for lack of memory leave nothing behind", async () => {
  const found = await capped(64, ({ Tokenizer, bert }) => {
    const [saved, held, causes] = [bert.toBytes(), [], new Set()];
    for (let i = 0; i < 3000; i++) {
      try {
        held.push(Tokenizer.from(saved));
      } catch (error) {
        causes.add(`${error.code} ${error.cause}`);
      }
    }
    for (const copy of held) copy.free();
    const again = held.slice(held.length / 2).map(() => Tokenizer.from(saved));
    return [[...causes], again.at(-1).count("still usable") === bert.count("still usable")];
  });
  // A trap would be the error's cause.
  expect(found).toEqual([["LIMIT_EXCEEDED undefined"], true]);
});

test("a panic is INTERNAL, and thousands leave the engine usable", async () => {
  const found = await capped(64, ({ bert }) => {
    const [before, errors] = [bert.count("still usable"), new Set()];
    const { encodeInto } = TextEncoder.prototype;
    // The engine asserts that a text ends within its inbox.
    TextEncoder.prototype.encodeInto = (text) => ({ read: text.length, written: 2 ** 30 });
    for (let i = 0; i < 20_000; i++) {
      try {
        bert.encodeBatch(["a"]);
      } catch (error) {
        errors.add(`${error.code} ${/inbox\.rs/.test(error.message)}`);
      }
    }
    TextEncoder.prototype.encodeInto = encodeInto;
    return [[...errors], bert.count("still usable") === before];
  });
  expect(found).toEqual([["INTERNAL true"], true]);
});

test("100 MB counts correctly, and its room is used again", async () => {
  const found = await capped(1024, ({ bert, memory }) => {
    const count = bert.count("the cat sat 猫 on ".repeat(5_300_000));
    const size = memory.buffer.byteLength;
    const clones = Array.from({ length: 40 }, () => bert.clone());
    return [count, clones.length, memory.buffer.byteLength - size];
  });
  expect(found).toEqual([5 * 5_300_000 + 2, 40, 0]);
});

test("addresses above 2 GB work", async () => {
  const [low, high, size] = await capped(4096, ({ bert, memory }) => {
    const run = (tokenizer, times) => {
      const { ids, offsets, sequenceIds } = tokenizer.encodePlus("naïve 猫 cat ".repeat(times));
      const ends = [ids, offsets, sequenceIds].map((column) => [...column.subarray(0, 8)]);
      return [...ends, tokenizer.decode(ids).slice(0, 30)];
    };
    const low = run(bert, 10);
    // The allocator never gets these pages, so whatever it asks for next lies beyond them.
    memory.grow(2 ** 15);
    return [low, run(bert.clone(), 1_000_000), memory.buffer.byteLength];
  });
  expect(high).toEqual(low);
  expect(size).toBeGreaterThan(2 ** 31 + 2 ** 26);
});

test("tokenizers and streams that are never freed are reclaimed", async () => {
  const found = await capped(96, async ({ bert, memory }) => {
    const round = async () => {
      for (let i = 0; i < 4; i++) bert.clone().count("a");
      for (let i = 0; i < 10_000; i++) bert.decodeStream().push(1000);
      for (let turn = 0; turn < 3; turn++) await new Promise((resolve) => setTimeout(resolve, 1, globalThis.gc()));
      return memory.buffer.byteLength;
    };
    const sizes = [];
    for (let i = 0; i < 14; i++) sizes.push(await round());
    return sizes[13] - sizes[3];
  });
  expect(found).toBeLessThan(4 * 2 ** 20);
});
