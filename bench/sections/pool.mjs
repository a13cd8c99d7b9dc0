// One large batch on the calling thread, and then on pools of one and two workers.
import { createPool } from "subword/pool";
import { duration, ratio, table, timeRepeatedly } from "../measure.mjs";
import { cut, documents, KINDS } from "../texts.mjs";
import { open } from "../vocabularies.mjs";

const USUAL = ["o200k_base", "xlm-roberta"];

export async function measure({ named, cap }) {
  // Its words far outnumber the cache's slots, so a repeat is much like new text.
  const texts = cut(KINDS.flatMap(documents).join(""), 4000, 1000);
  const rows = [["4,000 texts of 1 kB, of all four kinds", "No pool", "1 worker", "2 workers", "Gain of 2 over 1"]];
  for (const name of named ?? USUAL) {
    const tokenizer = await open(name);
    const times = [await timeRepeatedly(() => tokenizer.encodeBatch(texts), 5 * cap)];
    for (const workers of [1, 2]) {
      const pool = await createPool(tokenizer, { workers });
      times.push(await timeRepeatedly(() => pool.encodeBatch(texts), 5 * cap));
      await pool.close();
    }
    rows.push([name, ...times.map(duration), ratio(times[1] / times[2])]);
    tokenizer.free();
  }
  return table(rows);
}
