// The entries that need more of a runtime: a second wasm module, and workers.
import o200k from "subword/o200k_base";
import { createPool } from "subword/pool";
import { train } from "subword/train";
import inputs from "./inputs.js";

export async function checkHeavy() {
  const trained = await train(inputs.sentence.repeat(20), { model: "byte-bpe", vocabSize: 280 });
  const pool = await createPool(o200k, { workers: 2 });
  const counts = [...(await pool.countBatch([inputs.text, inputs.text]))];
  await pool.close();
  return { counts, hasLearnt: trained.count(inputs.sentence) < inputs.sentence.length };
}
