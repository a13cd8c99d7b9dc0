// The tokenizers that the page has opened, by name.

import { Tokenizer } from "subword";

const BUNDLED = new Map([
  ["o200k_base", () => import("subword/o200k_base")],
  ["o200k_harmony", () => import("subword/o200k_harmony")],
  ["cl100k_base", () => import("subword/cl100k_base")],
  ["p50k_base", () => import("subword/p50k_base")],
  ["p50k_edit", () => import("subword/p50k_edit")],
  ["r50k_base", () => import("subword/r50k_base")],
]);

/** A bundled encoding or a Hub model by its name, or files under a name of our choosing. */
export interface Source {
  name: string;
  files?: File[];
}

/** What the page says about an open tokenizer. */
export interface Summary {
  name: string;
  vocabSize: number;
  /** Dropped or trained, so that a link cannot bring it back. */
  local: boolean;
}

type OnProgress = (loaded: number, total?: number) => void;

const tokenizers = new Map<string, Tokenizer>();
const downloads = new Map<string, AbortController>();

/** Opens a tokenizer, and keeps it for {@link tokenizerNamed}. */
export async function open(source: Source, onProgress: OnProgress): Promise<Summary> {
  const tokenizer = await read(source, onProgress);
  tokenizers.set(source.name, tokenizer);
  return { name: source.name, vocabSize: tokenizer.vocabSize, local: source.files !== undefined };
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

async function read({ name, files }: Source, onProgress: OnProgress): Promise<Tokenizer> {
  if (files) return readFiles(files);
  const bundled = BUNDLED.get(name);
  if (bundled) return (await bundled()).default;
  const download = new AbortController();
  downloads.set(name, download);
  return Tokenizer.fromPretrained(name, {
    signal: download.signal,
    onProgress: ({ loaded, total }) => onProgress(loaded, total),
  });
}

async function readFiles(files: File[]): Promise<Tokenizer> {
  // A lone file is known by its content, whatever it has been renamed to.
  if (files.length === 1) return Tokenizer.from(await files[0].arrayBuffer());
  const entries = files.map(async (file) => [file.name, await file.arrayBuffer()] as const);
  return Tokenizer.fromFiles(Object.fromEntries(await Promise.all(entries)));
}
