// Loading in Node, Deno and Bun, with the environment variables and folders of Hugging Face's own tools.

import { folderOnDisk, readText, writeAtomically } from "./disk.ts";
import { DEFAULT_ENDPOINT, type Host } from "./environment.ts";
import { builtin, expandHome, join, orNothing } from "./node.ts";
import { saveToDisk } from "./save.ts";

const toPath = (where: string) =>
  where.startsWith("file:") ? builtin("node:url").fileURLToPath(where) : expandHome(where);

/** Deno throws unless it is allowed to read the variable. */
const variable = (name: string) => orNothing(() => process.env[name]) || undefined;

const isOn = (name: string) => /^(1|on|yes|true)$/i.test(variable(name) ?? "");

/** A variable that holds a path. No shell has expanded it if it comes from a Dockerfile or a .env file. */
function pathIn(name: string): string | undefined {
  const path = variable(name)?.replace(/\$(\w+)|\$\{(\w+)\}/g, (all, bare, braced) => variable(bare ?? braced) ?? all);
  return path && expandHome(path);
}

const hubHome = () => pathIn("HF_HOME") ?? join(pathIn("XDG_CACHE_HOME") ?? expandHome("~/.cache"), "huggingface");

/** Where huggingface_hub keeps its downloads, and then where transformers 4 may have been told to. */
function pythonCaches(): string[] {
  const hub = pathIn("HF_HUB_CACHE") ?? pathIn("HUGGINGFACE_HUB_CACHE") ?? join(hubHome(), "hub");
  const older = ["TRANSFORMERS_CACHE", "PYTORCH_TRANSFORMERS_CACHE", "PYTORCH_PRETRAINED_BERT_CACHE"];
  return [hub, ...older.flatMap((name) => pathIn(name) ?? [])];
}

function storedToken(): string | undefined {
  // `hf auth login` writes this file.
  const login = () => readText(pathIn("HF_TOKEN_PATH") ?? join(hubHome(), "token"));
  return variable("HF_TOKEN")?.trim() || variable("HUGGING_FACE_HUB_TOKEN")?.trim() || orNothing(login);
}

export const host: Host = {
  locate(where, inner) {
    const isPath = /^([.~]|file:\/\/\/)/.test(where) || builtin("node:path").isAbsolute(where);
    return isPath ? folderOnDisk(join(toPath(where), inner)) : where;
  },

  hubSettings: () => ({
    endpoint: variable("HF_ENDPOINT") ?? DEFAULT_ENDPOINT,
    token: isOn("HF_HUB_DISABLE_IMPLICIT_TOKEN") ? undefined : storedToken(),
    offline: [variable("HF_HUB_OFFLINE") ? "HF_HUB_OFFLINE" : "TRANSFORMERS_OFFLINE"].find(isOn),
    etagTimeout: Number(variable("HF_HUB_ETAG_TIMEOUT")),
    downloadTimeout: Number(variable("HF_HUB_DOWNLOAD_TIMEOUT")),
  }),

  cacheEntry(url, folder) {
    const label = url.pathname.replace(/[^\w.]+/g, "-").slice(1, 100);
    const hash = builtin("node:crypto").createHash("sha256").update(url.href).digest("hex");
    const path = () => join(folder ? toPath(folder) : join(hubHome(), "subword"), `${label}${hash.slice(0, 32)}`);
    return {
      read: async () => builtin("node:fs/promises").readFile(path()),
      write: async (content) => writeAtomically(path(), content),
    };
  },

  pythonSnapshot({ id, revision, path }) {
    for (const cache of orNothing(pythonCaches) ?? []) {
      const model = join(cache, `models--${id.replace("/", "--")}`);
      const commit = readText(join(model, "refs", revision)) ?? revision;
      const folder = orNothing(() => folderOnDisk(join(model, "snapshots", commit, path)));
      if (folder) return folder;
    }
  },

  save: async (folder, files, templates) => saveToDisk(toPath(folder), files, templates),
};
