// Much text on the calling thread, and then on pools of one and two workers.
import { createPool } from "subword/pool";
import { duration, ratio, table, timeRepeatedly } from "../measure.mjs";
import { cut, library, speeches } from "../texts.mjs";
import { open } from "../vocabularies.mjs";

const USUAL = ["o200k_base", "xlm-roberta"];

/** Each job, as a call of a tokenizer and as one of a pool. */
function jobsOn(whole, repeating) {
  const texts = cut(whole, 4999, 4000);
  const same = (call) => [call, call];
  return {
    "`encodeBatch`, 5,000 texts": same((t) => t.encodeBatch(texts)),
    "`countBatch`, the same": [(t) => texts.map((text) => t.count(text)), (pool) => pool.countBatch(texts)],
    "`encode`, one text": same((t) => t.encode(whole)),
    "`count`, one text": same((t) => t.count(whole)),
    "`count`, one text that repeats": same((t) => t.count(repeating)),
  };
}

export async function measure({ named, cap }) {
  const jobs = jobsOn(library(), cut(speeches(1e6).repeat(21), 1, 2e7)[0]);
  const rows = [["20 MB", "", "No pool", "1 worker", "2 workers", "Gain of 2 over no pool"]];
  for (const name of named ?? USUAL) {
    const tokenizer = await open(name);
    const pools = [await createPool(tokenizer, { workers: 1 }), await createPool(tokenizer, { workers: 2 })];
    for (const [label, [alone, pooled]] of Object.entries(jobs)) {
      const times = [await timeRepeatedly(() => alone(tokenizer), 10 * cap)];
      for (const pool of pools) times.push(await timeRepeatedly(() => pooled(pool), 10 * cap));
      rows.push([name, label, ...times.map(duration), ratio(times[0] / times[2])]);
    }
    await Promise.all(pools.map((pool) => pool.close()));
    tokenizer.free();
  }
  return { tables: table(rows) };
}
