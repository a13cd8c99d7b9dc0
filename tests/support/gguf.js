// Writes GGUF files, such as those whose metadata scripts/record/gguf.py has recorded.
import { recorded } from "./recorded.js";

const u32 = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
const string = (text) => [u32(Buffer.byteLength(text), 0), Buffer.from(text)];
const array = (type, count, ...items) => [u32(9, type, count, 0), ...items];

function typed(key, value) {
  if (key.endsWith("charsmap")) return array(0, atob(value).length, Buffer.from(value, "base64"));
  if (/(tokens|merges)$/.test(key)) return array(8, value.length, Buffer.concat(value.flatMap(string)));
  if (key.endsWith("scores")) return array(6, value.length, Buffer.from(Float32Array.from(value).buffer));
  if (Array.isArray(value)) return array(5, value.length, u32(...value));
  if (typeof value === "string") return [u32(8), ...string(value)];
  return typeof value === "boolean" ? [u32(7), Buffer.of(value)] : [u32(4, value)];
}

/** A file with no weights. A key with no dot is one of `tokenizer.ggml`, and an undefined value is left out. */
export function gguf(metadata) {
  const entries = Object.entries({ "general.architecture": "llama", ...metadata }).filter(([, v]) => v !== undefined);
  const entry = ([key, value]) => [...string(key.includes(".") ? key : `tokenizer.ggml.${key}`), ...typed(key, value)];
  return Buffer.concat([Buffer.from("GGUF"), u32(3, 0, 0, entries.length, 0), ...entries.flatMap(entry)]);
}

/** The metadata of a small vocabulary of each kind, by name. */
export const vocabularies = Object.fromEntries(
  recorded("gguf").flatMap(({ name, metadata }) => (name ? [[name, metadata]] : [])),
);
