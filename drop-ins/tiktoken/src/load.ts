// `tiktoken/load` and `tiktoken/lite/load`: fetches the ranks that an entry of registry.json names.

import { Tokenizer } from "subword";
import { byteString } from "./bytes.ts";

interface Settings {
  pat_str: string;
  special_tokens: Record<string, number>;
}

type Source =
  | { load_tiktoken_bpe: string }
  | { data_gym_to_mergeable_bpe_ranks: { vocab_bpe_file: string; encoder_json_file: string } };

export async function load(
  registry: Source & Settings & { explicit_n_vocab?: number },
  customFetch: (url: string) => Promise<string> = fetchText,
): Promise<Settings & { explicit_n_vocab: number | undefined; bpe_ranks: string }> {
  const { explicit_n_vocab, pat_str, special_tokens } = registry;
  const settings = { explicit_n_vocab, pat_str, special_tokens };
  if ("load_tiktoken_bpe" in registry) return { ...settings, bpe_ranks: await customFetch(registry.load_tiktoken_bpe) };
  const { vocab_bpe_file, encoder_json_file } = registry.data_gym_to_mergeable_bpe_ranks;
  const [merges, vocab] = await Promise.all([customFetch(vocab_bpe_file), customFetch(encoder_json_file)]);
  return { ...settings, bpe_ranks: toRankFile(merges, vocab) };
}

async function fetchText(url: string): Promise<string> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response.text();
}

/** GPT-2's two files as one. A rank is both an id and a merge's place, so the files must agree on the order. */
function toRankFile(merges: string, vocab: string): string {
  const tokenizer = Tokenizer.fromFiles({ "merges.txt": merges, "vocab.json": vocab });
  try {
    const { model } = tokenizer.toJSON() as { model: { merges: string[][] } };
    if (model.merges.some((pair, index) => tokenizer.tokenToId(pair.join("")) !== 256 + index)) {
      throw new Error("the ids of encoder_json_file are not in the order of vocab_bpe_file's merges");
    }
    const row = (_: unknown, id: number) => `${btoa(byteString(tokenizer.decodeBytes([id])))} ${id}\n`;
    return Array.from({ length: 256 + model.merges.length }, row).join("");
  } finally {
    tokenizer.free();
  }
}
