import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Tokenizer } from "subword";
import { createPool } from "subword/pool";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { root } from "../../scripts/build/system.js";
import { hubFolder } from "../support/hub.js";

const bert = await Tokenizer.fromPretrained(await hubFolder("google-bert/bert-base-cased"));
const pool = await createPool(bert, { workers: 2 });
afterAll(() => pool.close());

/** Enough for several shards, whose longest rows differ. */
const texts = Array.from({ length: 1500 }, (_, i) => `Row ${i} has 猫 and 🦜. `.repeat(i % (2 + (i >> 8))));
const pairs = texts.map((_, i) => `Is it ${i}?`);
const refusal = (code, words = "") => ({ name: "TokenizerError", code, message: expect.stringContaining(words) });

/** Typed arrays as text, which compares many times faster. */
const flatten = (batch) =>
  Object.entries(batch).map(([name, column]) => `${name} ${column.constructor.name} ${column}`);

test.for([
  ["ragged", {}],
  ["padded", { padding: true }],
  ["padded on the left, with offsets", { padding: true, paddingSide: "left", padToken: "[MASK]", offsets: true }],
  ["padded to a multiple", { padding: "longest", padToMultipleOf: 8, pairs }],
  ["with overflow", { pairs, truncation: "only_first", maxLength: 24, stride: 2, overflow: true, offsets: true }],
  ["with padded overflow", { truncation: true, maxLength: 24, overflow: true, padding: true }],
])("a batch is the tokenizer's own: %s", async ([, options]) => {
  const [ours, own] = [await pool.encodeBatch(texts, options), bert.encodeBatch(texts, options)];
  expect(flatten(ours).sort()).toEqual(flatten(own).sort());
});

const long = texts.join("\n");

test.for([{}, { padding: true, paddingSide: "left" }, { maxLength: 9 }, { offsets: true }])(
  "long texts are shared between the workers, and come out whole: %j",
  async (options) => {
    const batch = ["a", long, long.slice(999), "", "猫".repeat(40_000), "a".repeat(40_000), "b"];
    const [ours, own] = [await pool.encodeBatch(batch, options), bert.encodeBatch(batch, options)];
    expect(flatten(ours).sort()).toEqual(flatten(own).sort());
    const { offsets, ...others } = options;
    expect([...(await pool.countBatch(batch, others))]).toEqual(batch.map((text) => bert.count(text, others)));
    expect(`${await pool.encode(long, others)}`).toBe(`${bert.encode(long, others)}`);
    expect(await pool.count(long, { ...others, pair: "b" })).toBe(bert.count(long, { ...others, pair: "b" }));
  },
);

test("both workers take part in one text", async () => {
  const replies = [];
  const listen = (worker) => worker.on("message", ({ result }) => result?.BYTES_PER_ELEMENT && replies.push(worker));
  process.on("worker", listen);
  const watched = await createPool(bert, { workers: 2 });
  process.off("worker", listen);
  onTestFinished(() => watched.close());
  expect(await watched.count(long)).toBe(bert.count(long));
  expect(new Set(replies).size).toBe(2);
});

test("words that are already split are the tokenizer's own", async () => {
  const split = (all) => all.map((text) => text.split(" "));
  const options = { isSplitIntoWords: true, pairs: split(pairs), padding: true, offsets: true };
  const [ours, own] = [await pool.encodeBatch(split(texts), options), bert.encodeBatch(split(texts), options)];
  expect(flatten(ours).sort()).toEqual(flatten(own).sort());
  expect(await pool.countBatch(split(texts), { isSplitIntoWords: true })).toEqual(await pool.countBatch(texts));
});

test("so is a sampled batch, for a seed", async () => {
  const gpt2 = await Tokenizer.fromPretrained(await hubFolder("openai-community/gpt2"));
  const sampling = await createPool(gpt2, { workers: 2 });
  onTestFinished(() => sampling.close());
  const options = { sample: { seed: 1 } };
  expect(flatten(await sampling.encodeBatch(texts, options))).toEqual(flatten(gpt2.encodeBatch(texts, options)));
});

test("calls that overlap each get their own result", async () => {
  const batches = [texts, [], ["one"], texts.toReversed()];
  const counts = await Promise.all(batches.map((batch) => pool.countBatch(batch, { addSpecialTokens: false })));
  const own = batches.map((batch) => Uint32Array.from(batch, (text) => bert.count(text) - 2));
  expect(counts).toEqual(own);
  expect(await pool.encodeBatch([], { padding: true })).toEqual(bert.encodeBatch([], { padding: true }));
});

test("a bad call is rejected, and the pool goes on", async () => {
  const calls = [
    [pool.encodeBatch(texts, { max_length: 4 }), "maxLength"],
    [pool.encodeBatch([...texts, null]), "texts[1500]"],
    [pool.encodeBatch(texts, { pairs: ["one"] }), "pairs"],
    [pool.encodeBatch(texts, { padding: () => true }), "plain data"],
    [pool.countBatch([], { padding: 3 }), "padding"],
    [createPool(bert, { workers: 0 }), "workers"],
    [createPool({}), "tokenizer"],
  ];
  await Promise.all(
    calls.map(([call, words]) => expect(call).rejects.toMatchObject(refusal("INVALID_ARGUMENT", words))),
  );
  expect([...(await pool.countBatch(["we are learning"]))]).toEqual([bert.count("we are learning")]);
});

test("a worker that dies rejects its calls, and the others go on", async () => {
  const workers = [];
  const note = (worker) => workers.push(worker);
  process.on("worker", note);
  const mortal = await createPool(bert, { workers: 2 });
  process.off("worker", note);
  const many = Array(40).fill(texts).flat();
  const dies = (worker) => Promise.all([mortal.encodeBatch(many), worker.terminate()]);

  await expect(dies(workers[0])).rejects.toMatchObject(refusal("WORKER_FAILED"));
  expect(await mortal.countBatch(texts)).toEqual(await pool.countBatch(texts));
  await expect(dies(workers[1])).rejects.toMatchObject(refusal("WORKER_FAILED"));
  await expect(mortal.countBatch(["a"])).rejects.toMatchObject(refusal("WORKER_FAILED", "createPool"));
  await mortal.close();
});

test("a pool outlives its tokenizer, and closing it rejects what is under way", async () => {
  const copy = bert.clone();
  const closing = await createPool(copy, { workers: 1 });
  copy.free();
  expect(await closing.encodeBatch(pairs)).toEqual(bert.encodeBatch(pairs));
  const underWay = expect(closing.encodeBatch(texts)).rejects.toMatchObject(refusal("FREED"));
  await Promise.all([closing.close(), closing.close(), underWay]);
  await expect(closing.countBatch(["a"])).rejects.toMatchObject(refusal("FREED"));
});

test.for([
  ["module", 'import { createPool } from "subword/pool"; import t from "subword/r50k_base";'],
  ["commonjs", 'const { createPool } = require("./pkg/cjs/pool.js"), t = require("./pkg/cjs/r50k_base.js").default;'],
])("Node waits for a busy pool and not for an idle one, in a %s", async ([type, imports]) => {
  const script = `${imports} createPool(t).then((pool) => pool.countBatch(["a b"])).then(([n]) => console.log(String(n)));`;
  const options = { cwd: root, timeout: 60_000 };
  const { stdout } = await promisify(execFile)(process.execPath, [`--input-type=${type}`, "-e", script], options);
  expect(stdout).toBe("2\n");
});
