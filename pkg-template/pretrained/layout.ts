// Reads the files of a folder that the engine asks for. Only the engine knows their names.

import { call, writeFiles } from "../bridge.ts";
import { TokenizerError } from "../errors.ts";
import { firstPart } from "../gguf.ts";
import { configText } from "../tokenizer/open.ts";
import type { ReadOptions } from "../types.ts";
import { type Files, type Folder, SINGLE_FILE } from "./folder.ts";

/** Reads one vocabulary and the settings beside it. With a tokenizer.json, all the reads run side by side. */
export async function gather(folder: Folder, options?: ReadOptions): Promise<Files> {
  if (folder.isFile) {
    const content = await folder.read(SINGLE_FILE);
    if (content) return { [SINGLE_FILE]: content };
    throw new TokenizerError("NOT_FOUND", `${folder.address(SINGLE_FILE)} does not exist`);
  }
  const config = configText(options?.config);
  const files: Files = {};
  const missing: string[] = [];
  let listing: string[] | undefined;
  for (;;) {
    const names = Object.keys(files);
    // The engine looks into nothing else, so large files are not copied to it.
    const contents = names.map((name) => (name.endsWith("config.json") ? files[name] : ""));
    const { wanted, expected } = call((engine) =>
      engine.wantedFiles(writeFiles(contents), names, missing, listing, config),
    );
    if (expected) {
      const model = await readSoleModel(folder, listing ?? []);
      if (model) return model;
      throw new TokenizerError("NOT_FOUND", `found no tokenizer at ${folder.address(SINGLE_FILE)}; tried ${expected}`);
    }
    if (wanted?.length === 0) return files;
    if (!wanted) listing = await folder.list();
    const read = await Promise.all(wanted?.map(async (name) => [name, await folder.read(name)] as const) ?? []);
    for (const [name, content] of read) {
      if (content) files[name] = content;
      else missing.push(name);
    }
  }
}

/** The head of a folder's GGUF model. Which of several is meant cannot be told. */
async function readSoleModel(folder: Folder, listing: string[]): Promise<Files | undefined> {
  // An `mmproj` file holds a model's eyes and ears, and no tokenizer.
  const models = listing.filter((name) => /\.gguf$/i.test(name) && firstPart(name) === name && !/mmproj/i.test(name));
  if (models.length > 1) {
    const problem = `${folder.address(SINGLE_FILE)} has ${models.length} GGUF models; name one, such as ${models[0]}`;
    throw new TokenizerError("INVALID_ARGUMENT", problem, { option: "file" });
  }
  const head = models[0] && (await folder.read(models[0]));
  return head ? { [models[0]]: head } : undefined;
}

/** Which of a folder's `existing` files would override the `saved` ones, or add to them, on reopening. */
export function staleFiles(existing: string[], saved: string[]): string[] {
  return call((engine) => engine.overridingFiles(existing, saved));
}
