// Real vocabularies for the tests, downloaded once. This shares no code with the loader that is under test.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { cache } from "../../scripts/build/system.js";

const endpoint = process.env.HF_ENDPOINT || "https://huggingface.co";
const TOKENIZER_FILE = /^(tokenizer.*|vocab\..*|merges\.txt|.*\.model|.*_tokens.*\.json|config\.json|.*\.jinja)$/;

async function download(path) {
  const response = await fetch(`${endpoint}/${path}`);
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  return response;
}

/** The local path of one file of a Hub model. */
export async function hubFile(model, name) {
  const path = join(cache, "models", model, name);
  if (!existsSync(path)) {
    const response = await download(`${model}/resolve/main/${name}`);
    // Test files run side by side, and must not see half a download.
    const draft = join(cache, "models", randomUUID());
    await mkdir(dirname(path), { recursive: true });
    await writeFile(draft, response.body);
    await rename(draft, path);
  }
  return path;
}

/** A local folder with all the tokenizer files of a Hub model. */
export async function hubFolder(model) {
  const folder = join(cache, "models", model);
  const complete = `${folder}.complete`;
  if (!existsSync(complete)) {
    const { siblings } = await (await download(`api/models/${model}/revision/main`)).json();
    const names = siblings.map((file) => file.rfilename).filter((name) => !name.includes("/"));
    await Promise.all(names.filter((name) => TOKENIZER_FILE.test(name)).map((name) => hubFile(model, name)));
    await writeFile(complete, "");
  }
  return folder;
}
