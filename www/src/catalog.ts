// The tokenizers that the picker offers. Every Hub model here is ungated.

export interface Entry {
  name: string;
  /** The models that people know it by. */
  usedBy: string;
  family: "Byte-level BPE" | "SentencePiece BPE" | "Unigram" | "WordPiece";
}

export const BUNDLED: Entry[] = [
  { name: "o200k_base", usedBy: "GPT-5, GPT-4.1, GPT-4o, o3", family: "Byte-level BPE" },
  { name: "o200k_harmony", usedBy: "gpt-oss", family: "Byte-level BPE" },
  { name: "cl100k_base", usedBy: "GPT-4, GPT-3.5, embeddings", family: "Byte-level BPE" },
  { name: "p50k_base", usedBy: "Codex, text-davinci-003", family: "Byte-level BPE" },
  { name: "p50k_edit", usedBy: "text-davinci-edit-001", family: "Byte-level BPE" },
  { name: "r50k_base", usedBy: "GPT-3", family: "Byte-level BPE" },
];

export const ON_HUB: Entry[] = [
  { name: "Qwen/Qwen3-0.6B", usedBy: "Qwen 3", family: "Byte-level BPE" },
  { name: "deepseek-ai/DeepSeek-V3", usedBy: "DeepSeek V3", family: "Byte-level BPE" },
  { name: "unsloth/Llama-3.2-1B-Instruct", usedBy: "Llama 3", family: "Byte-level BPE" },
  { name: "HuggingFaceTB/SmolLM2-135M-Instruct", usedBy: "SmolLM2", family: "Byte-level BPE" },
  { name: "openai-community/gpt2", usedBy: "GPT-2", family: "Byte-level BPE" },
  { name: "FacebookAI/roberta-base", usedBy: "RoBERTa", family: "Byte-level BPE" },
  { name: "unsloth/gemma-3-1b-it", usedBy: "Gemma 3", family: "SentencePiece BPE" },
  { name: "microsoft/Phi-3-mini-4k-instruct", usedBy: "Phi-3", family: "SentencePiece BPE" },
  { name: "TinyLlama/TinyLlama-1.1B-Chat-v1.0", usedBy: "Llama 2, TinyLlama", family: "SentencePiece BPE" },
  { name: "google-t5/t5-small", usedBy: "T5", family: "Unigram" },
  { name: "FacebookAI/xlm-roberta-base", usedBy: "XLM-R", family: "Unigram" },
  { name: "google-bert/bert-base-uncased", usedBy: "BERT", family: "WordPiece" },
  { name: "google-bert/bert-base-multilingual-cased", usedBy: "Multilingual BERT", family: "WordPiece" },
  { name: "sentence-transformers/all-MiniLM-L6-v2", usedBy: "MiniLM embeddings", family: "WordPiece" },
];

export const isBundled = (name: string) => BUNDLED.some((entry) => entry.name === name);

export function entryFor(name: string): Entry | undefined {
  return [...BUNDLED, ...ON_HUB].find((entry) => entry.name === name);
}

/** Lower case, and without the marks that people type in different ways: `GPT-4` is `gpt4`. */
const plain = (text: string) => text.toLowerCase().replace(/[\s_-]/g, "");

export const EXACT = 3;

/** How well an entry answers a search, from 0 for not at all to {@link EXACT}. */
export function relevance({ name, usedBy = "", family }: Partial<Entry> & { name: string }, search: string): number {
  const aliases = [name, ...name.split("/").slice(1), ...usedBy.split(", ")].map(plain);
  if (!search || aliases.includes(plain(search))) return EXACT;
  if (aliases.some((alias) => alias.startsWith(plain(search)))) return 2;
  const all = [...aliases, plain(family ?? "")].join(" ");
  return Number(search.split(/\s+/).every((term) => all.includes(plain(term))));
}
