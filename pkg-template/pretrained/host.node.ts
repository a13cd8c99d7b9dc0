// Loading in Node, Deno and Bun, with the environment variables and folders of Hugging Face's own tools.

import { builtin, folderOnDisk, readText, saveToDisk, writeAtomically } from "./disk.ts";
import { DEFAULT_ENDPOINT, type Host } from "./environment.ts";

const join = (...parts: string[]) => builtin("node:path").join(...parts);
const toPath = (where: string) => (where.startsWith("file:") ? builtin("node:url").fileURLToPath(where) : where);

function hubHome(): string {
  const { HF_HOME, XDG_CACHE_HOME } = process.env;
  const home = builtin("node:os").homedir();
  return HF_HOME?.replace(/^~/, () => home) || join(XDG_CACHE_HOME || join(home, ".cache"), "huggingface");
}

export const host: Host = {
  locate(where) {
    const isPath = /^(\.|file:\/\/\/)/.test(where) || builtin("node:path").isAbsolute(where);
    return isPath ? folderOnDisk(toPath(where)) : where;
  },

  hubSettings() {
    const { HF_ENDPOINT, HF_TOKEN, HF_TOKEN_PATH, HF_HUB_OFFLINE } = process.env;
    return {
      endpoint: HF_ENDPOINT?.replace(/\/+$/, "") || DEFAULT_ENDPOINT,
      // `hf auth login` writes this file.
      token: HF_TOKEN || readText(HF_TOKEN_PATH || join(hubHome(), "token")),
      offline: /^(1|on|yes|true)$/i.test(HF_HUB_OFFLINE ?? ""),
    };
  },

  cacheEntry(url, folder = join(hubHome(), "subword")) {
    const label = url.pathname.replace(/[^\w.]+/g, "-").slice(1, 100);
    const hash = builtin("node:crypto").createHash("sha256").update(url.href).digest("hex");
    const path = join(folder, `${label}${hash.slice(0, 32)}`);
    return {
      read: () => builtin("node:fs/promises").readFile(path),
      write: (content) => writeAtomically(path, content),
    };
  },

  pythonSnapshot(id, revision) {
    const model = join(process.env.HF_HUB_CACHE || join(hubHome(), "hub"), `models--${id.replace("/", "--")}`);
    const snapshot = join(model, "snapshots", readText(join(model, "refs", revision)) ?? revision);
    return builtin("node:fs").existsSync(snapshot) ? folderOnDisk(snapshot) : undefined;
  },

  save: (folder, files) => saveToDisk(toPath(folder), files),
};
