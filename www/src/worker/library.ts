// The tokenizers that the page has opened, by name.

import { Tokenizer } from "subword";
import { hubPlaceOf } from "../names.ts";
import { fromFiles, fromSaved, save } from "./files.ts";

const BUNDLED = new Map([
  ["o200k_base", () => import("subword/o200k_base")],
  ["o200k_harmony", () => import("subword/o200k_harmony")],
  ["cl100k_base", () => import("subword/cl100k_base")],
  ["p50k_base", () => import("subword/p50k_base")],
  ["p50k_edit", () => import("subword/p50k_edit")],
  ["r50k_base", () => import("subword/r50k_base")],
]);

/** A bundled encoding or a Hub model by its name, or what a local name stands for. */
export interface Source {
  name: string;
  files?: File[];
  /** As a {@link Summary} had it. */
  saved?: string;
}

/** What the page says about an open tokenizer. */
export interface Summary {
  name: string;
  vocabSize: number;
  /** The whole of a dropped or trained tokenizer, for the tab's storage. */
  saved?: string;
}

type OnProgress = (loaded: number, total?: number) => void;

const tokenizers = new Map<string, Tokenizer>();
const downloads = new Map<string, AbortController>();

/** Opens a tokenizer, and keeps it for {@link tokenizerNamed}. */
export async function open(source: Source, onProgress: OnProgress): Promise<Summary> {
  const tokenizer = await read(source, onProgress);
  tokenizers.set(source.name, tokenizer);
  const saved = source.files ? await save(tokenizer) : source.saved;
  return { name: source.name, vocabSize: tokenizer.vocabSize, saved };
}

/** Stops the download of a Hub model. */
export function cancel(name: string): void {
  downloads.get(name)?.abort();
}

export function tokenizerNamed(name: string): Tokenizer {
  const tokenizer = tokenizers.get(name);
  if (!tokenizer) throw new Error(`${name} is not open.`);
  return tokenizer;
}

async function read({ name, files, saved }: Source, onProgress: OnProgress): Promise<Tokenizer> {
  if (files) return fromFiles(files);
  if (saved) return fromSaved(saved);
  const bundled = BUNDLED.get(name);
  if (bundled) return (await bundled()).default;
  const place = hubPlaceOf(name);
  if (!place) throw new Error("This tab no longer has it. Drop its files again.");
  const { id, ...within } = place;
  const download = new AbortController();
  downloads.set(name, download);
  return Tokenizer.fromPretrained(id, {
    ...within,
    signal: download.signal,
    onProgress: ({ loaded, total }) => onProgress(loaded, total),
  });
}
