// Real vocabularies for the tests, downloaded once. This shares no code with the loader that is under test.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { cache, readJson, root } from "../../scripts/build/system.js";

const endpoint = process.env.HF_ENDPOINT || "https://huggingface.co";
const TOKENIZER_FILE = /^(tokenizer.*|vocab\..*|merges\.txt|.*\.model|.*_tokens.*\.json|config\.json|.*\.jinja)$/;

/** The commit of each model that the recorded values are of. */
const REVISIONS = readJson(join(root, "tests/support/hub-revisions.json"));

function revisionOf(model) {
  if (REVISIONS[model]) return REVISIONS[model];
  throw new Error(`Pin ${model} in tests/support/hub-revisions.json, to the sha at ${endpoint}/api/models/${model}`);
}

const folderOf = (model) => join(cache, "models", `${model}@${revisionOf(model)}`);

async function download(path) {
  const response = await fetch(`${endpoint}/${path}`);
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  return response;
}

/** The local path of one file of a Hub model. */
export async function hubFile(model, name) {
  const path = join(folderOf(model), name);
  if (!existsSync(path)) {
    const response = await download(`${model}/resolve/${revisionOf(model)}/${name}`);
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
  const folder = folderOf(model);
  const complete = `${folder}.complete`;
  if (!existsSync(complete)) {
    const { siblings } = await (await download(`api/models/${model}/revision/${revisionOf(model)}`)).json();
    const names = siblings.map((file) => file.rfilename).filter((name) => !name.includes("/"));
    await Promise.all(names.filter((name) => TOKENIZER_FILE.test(name)).map((name) => hubFile(model, name)));
    await writeFile(complete, "");
  }
  return folder;
}
