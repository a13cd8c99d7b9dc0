// Which files of a model's folder make up its tokenizer.

import { TokenizerError } from "../errors.ts";

/** Contents by file name. */
export type Files = Record<string, Uint8Array>;

/** The name of a folder's own path or URL, which may turn out to be a file. */
export const SINGLE_FILE = "";

/** Somewhere to read files from. */
export interface Folder {
  /** A file's path or URL, for messages. */
  address(name: string): string;
  /** A file's content, or undefined if there is no such file. */
  read(name: string): Promise<Uint8Array | undefined>;
  /** The names of the files, where they can be had. This may cost a request, so the usual names are tried first. */
  list(): Promise<string[]>;
  /** Whether to read only `SINGLE_FILE`. */
  readonly isFile: boolean;
}

/** The files that can hold a vocabulary, in the engine's order of preference. */
const VOCABULARIES = [
  ["tokenizer.json"],
  ["tekken.json"],
  ["vocab.json", "merges.txt"],
  ["vocab.txt"],
  ["tokenizer.model"],
  ["spiece.model"],
  ["sentencepiece.bpe.model"],
];
const OTHER_VOCABULARY = /^[^/]+\.(model|tiktoken)$/;

/** The files that add roles, limits, tokens and chat templates to a vocabulary. */
const SETTINGS = ["tokenizer_config.json", "special_tokens_map.json", "added_tokens.json", "chat_template.jinja"];
export const TEMPLATES_FOLDER = "additional_chat_templates";
const NAMED_TEMPLATE = new RegExp(`^${TEMPLATES_FOLDER}/[^/\\\\]+\\.jinja$`);

/** Marks a saved SentencePiece model, whose tokenizer.json is only there for other libraries. */
const SENTENCEPIECE_BACKEND = /"backend"\s*:\s*"sentencepiece"/;

/** The engine's limit, repeated here so that a larger file is refused before it is in memory. */
const MAX_FILE_BYTES = 256 << 20;

export function checkFileSize(address: string, bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw new TokenizerError(
    "LIMIT_EXCEEDED",
    `${address} is over ${MAX_FILE_BYTES >> 20} MB, too large for a tokenizer`,
  );
}

/** Reads one vocabulary and the settings beside it. With a tokenizer.json, all the reads run side by side. */
export async function gather(folder: Folder): Promise<Files> {
  const files: Files = {};
  async function add(names: string[]): Promise<boolean> {
    const contents = await Promise.all(names.map((name) => files[name] ?? folder.read(name)));
    for (const [i, content] of contents.entries()) if (content) files[names[i]] = content;
    return contents.every(Boolean);
  }
  const listed = async (pattern: RegExp) => (await folder.list()).filter((name) => pattern.test(name));

  async function addVocabulary(): Promise<boolean> {
    for (const names of VOCABULARIES) if (await add(names)) return true;
    for (const name of await listed(OTHER_VOCABULARY)) if (await add([name])) return true;
    return "vocab.json" in files;
  }

  if (folder.isFile) {
    if (await add([SINGLE_FILE])) return files;
    throw new TokenizerError("NOT_FOUND", `${folder.address(SINGLE_FILE)} does not exist`);
  }
  const [hasVocabulary] = await Promise.all([addVocabulary(), add([...SETTINGS, "config.json"])]);
  if (!hasVocabulary) {
    const expected = VOCABULARIES.map((names) => names.join(" with ")).join(", ");
    throw new TokenizerError("NOT_FOUND", `found no tokenizer at ${folder.address(SINGLE_FILE)}; tried ${expected}`);
  }
  if (SENTENCEPIECE_BACKEND.test(new TextDecoder().decode(files["tokenizer_config.json"])))
    await add(["tokenizer.model"]);
  if ("chat_template.jinja" in files) await add(await listed(NAMED_TEMPLATE));
  return files;
}

/** Which of a folder's `existing` files would override the `saved` ones, or add to them, on reopening. */
export function staleFiles(existing: string[], saved: string[]): string[] {
  const rank = VOCABULARIES.findIndex((names) => names.every((name) => saved.includes(name)));
  const overriding = [...SETTINGS, ...VOCABULARIES.slice(0, Math.max(rank, 0)).flat()];
  return existing.filter((name) => !saved.includes(name) && (overriding.includes(name) || NAMED_TEMPLATE.test(name)));
}

/** Whether a name stays inside the folder. A template's name comes from a file that anyone may have written. */
export const isSafeName = (name: string) => /^\w[\w.-]*$/.test(name) || NAMED_TEMPLATE.test(name);
