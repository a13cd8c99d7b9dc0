// `subword train --like` and `--extend`.

import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { Tokenizer } from "../index.ts";
import { UsageError, type Values } from "./command.ts";
import { fileError } from "./input.ts";
import { openModel } from "./model.ts";
import { checkOutput, withOutput } from "./output.ts";
import { report } from "./terminal.ts";
import { learn, type Run } from "./train-corpus.ts";
import { TRAIN_FLAGS } from "./train-flags.ts";

/** The flags that still apply. The model decides the rest. */
const APPLICABLE =
  /^(input|model_prefix|vocab_size|hard_vocab_limit|character_coverage|max_sentencepiece_length|control_symbols(_file)?)$/;

/** Tokens per character are measured on at most so many passages, spread over the corpus. */
const SAMPLED_PASSAGES = 32;

export async function adapt(run: Run, flags: Values<typeof TRAIN_FLAGS>, folder: string): Promise<void> {
  const mode = flags.like ? "like" : "extend";
  const isListed = (name: string) => "help" in TRAIN_FLAGS[name as keyof typeof TRAIN_FLAGS];
  const stray = Object.keys(flags).find((name) => name !== mode && !APPLICABLE.test(name) && isListed(name));
  if (stray) throw new UsageError(`--${stray} does not go with --${mode}, whose model decides that`);
  const { tokenizer: base, paths } = await openModel(flags[mode]);
  for (const path of paths) checkOutput(join(folder, basename(path)), paths);
  try {
    // A bad path is found before the work, and not after it.
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw fileError(folder, error);
  }

  const { specialTokens, characterCoverage, maxPieceLength } = run.options;
  const vocabSize = flags.vocab_size ?? (mode === "extend" ? base.vocabSize : 0) + 8000;
  const options = { [mode]: base, vocabSize, specialTokens, characterCoverage, maxPieceLength };
  const sample = new Sample();
  const tokenizer = await learn({ ...run, options, watch: (passage) => sample.offer(passage) });
  for (const name of Object.keys(tokenizer.toFiles())) checkOutput(join(folder, name), run.files);
  await tokenizer.savePretrained(folder);
  if (mode === "extend") {
    const { originalIds } = await import("../train.ts");
    const origins = Array.from(originalIds(base, tokenizer), ([id, ids]) => [id, [...ids]]);
    const json = `${JSON.stringify(Object.fromEntries(origins))}\n`;
    await withOutput(join(folder, "original_ids.json"), run.files, (write) => write(json));
  }
  report(
    `tokens per character of the corpus: ${sample.measure(base, "before")}, ${sample.measure(tokenizer, "after")}`,
  );
  report(`wrote ${folder}`);
}

/** Passages at even steps through a corpus whose length is not known. */
class Sample {
  private passages: string[] = [];
  private offered = 0;
  private step = 1;

  offer(passage: string): void {
    if (this.offered++ % this.step === 0) this.passages.push(passage);
    if (this.passages.length <= SAMPLED_PASSAGES) return;
    this.passages = this.passages.filter((_, index) => index % 2 === 0);
    this.step *= 2;
  }

  /** One unknown token may stand for a whole sentence, so their share is given too. */
  measure(tokenizer: Tokenizer, when: string): string {
    const { unk } = tokenizer.specialTokens;
    const unknown = unk === undefined ? undefined : tokenizer.tokenToId(unk);
    let [tokens, unknowns, characters] = [0, 0, 0];
    for (const passage of this.passages) {
      const ids = tokenizer.encode(passage, { addSpecialTokens: false });
      tokens += ids.length;
      unknowns += ids.filter((id) => id === unknown).length;
      for (const _ of passage) characters++;
    }
    const share = unknowns > 0 ? ` (${((100 * unknowns) / tokens).toFixed(1)}% of them unknown)` : "";
    return `${(tokens / characters).toFixed(3)} ${when}${share}`;
  }
}
