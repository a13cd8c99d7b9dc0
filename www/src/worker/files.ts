// Tokenizers from the user's files, and back.

import { Tokenizer } from "subword";
import { megabytes } from "../format.ts";

/** A model's folder holds gigabytes of these, which are never read. */
const WEIGHTS = /\.(safetensors|gguf|bin|pt|pth|ckpt|onnx|onnx_data|h5|msgpack|ot|tflite|npz)$/i;
const TEMPLATES_FOLDER = /^additional_chat_templates\//;

/** The library's limit, checked here so that a larger file is not read first. */
const MAX_FILE_BYTES = 256 << 20;

/** What `toBytes` gives. */
const COMPACT_FILE = "tokenizer.subword";

/** Files from a folder have their paths as their names. */
export async function fromFiles(files: File[]): Promise<Tokenizer> {
  const pathOf = ({ name }: File) => name.slice(name.indexOf("/") + 1);
  const atTop = files.filter((file) => !pathOf(file).replace(TEMPLATES_FOLDER, "").includes("/"));
  const light = atTop.filter(({ name }) => !WEIGHTS.test(name));
  // Of a split model, the first part has the tokenizer. An `mmproj` file has none.
  const [gguf] = atTop
    .filter(({ name }) => name.endsWith(".gguf") && !name.includes("mmproj"))
    .sort((a, b) => a.name.localeCompare(b.name));
  if (gguf && !light.some((file) => pathOf(file) === "tokenizer.json")) return fromFile(gguf);
  if (files.length === 1) return fromFile(files[0]);
  const entries = light.map(async (file) => [pathOf(file), await contentOf(file)] as const);
  return Tokenizer.fromFiles(Object.fromEntries(await Promise.all(entries)));
}

/** A lone file is known by its content, whatever it has been renamed to. */
async function fromFile(file: File): Promise<Tokenizer> {
  if ((await file.slice(0, 4).text()) !== "GGUF") return Tokenizer.from(await contentOf(file));
  // Only its head is read.
  const url = URL.createObjectURL(file);
  return Tokenizer.fromPretrained(url, { cache: false }).finally(() => URL.revokeObjectURL(url));
}

function contentOf(file: File): Promise<ArrayBuffer> {
  if (file.size > MAX_FILE_BYTES)
    throw new Error(`${file.name} has ${megabytes(file.size)}, too much for a tokenizer.`);
  return file.arrayBuffer();
}

/** The whole tokenizer as a `data:` URL, since the tab's storage holds only text. */
export function save(tokenizer: Tokenizer): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(exported(tokenizer, COMPACT_FILE));
  return new Promise((resolve) => (reader.onload = () => resolve(reader.result as string)));
}

export async function fromSaved(url: string): Promise<Tokenizer> {
  return Tokenizer.from(await (await fetch(url)).arrayBuffer());
}

/** The names of the files that each hold all that decides a tokenizer's ids. */
export function exportsOf(tokenizer: Tokenizer): string[] {
  const files = tokenizer.toFiles();
  return [...["tokenizer.json", "tokenizer.model"].filter((name) => name in files), COMPACT_FILE];
}

export function exported(tokenizer: Tokenizer, name: string): Blob {
  return new Blob([(name === COMPACT_FILE ? tokenizer.toBytes() : tokenizer.toFiles()[name]).slice()]);
}
