// Training each kind of model, once on each corpus.
import { train } from "subword/train";
import { duration, table, timeOnce } from "../measure.mjs";
import { documents, KINDS, speeches } from "../texts.mjs";

const MODELS = ["byte-bpe", "bpe", "unigram", "wordpiece", "word", "char"];

export async function measure() {
  const corpora = {
    "100 kB of English, 1,000 tokens": [speeches(1e5), 1000],
    "10 MB of English, 16,000 tokens": [speeches(1e7), 16_000],
    "4 MB of all four kinds, 16,000 tokens": [KINDS.flatMap(documents), 16_000],
  };
  const rows = [["Corpus", ...MODELS]];
  for (const [label, [corpus, vocabSize]] of Object.entries(corpora)) {
    const row = [label];
    for (const model of MODELS) {
      row.push(duration(await timeOnce(async () => (await train(corpus, { model, vocabSize })).free())));
    }
    rows.push(row);
  }
  return { tables: table(rows) };
}
