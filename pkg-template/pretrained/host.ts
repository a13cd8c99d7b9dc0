// Loading in browsers, workers and edge runtimes, which have Cache Storage and no disk.

import { TokenizerError } from "../errors.ts";
import { DEFAULT_ENDPOINT, type Host } from "./environment.ts";
import { parseUrl, withoutSecrets } from "./url.ts";

export const host: Host = {
  locate(where) {
    // An extension or an app has a scheme of its own, such as `chrome-extension:` or `capacitor:`.
    if (/^[a-z][\w+.-]*:\/\//i.test(where)) return parseUrl(where) ?? where;
    if (!/^[./]/.test(where)) return where;
    const url = parseUrl(where, globalThis.location?.href);
    if (url) return url;
    throw new TokenizerError(
      "UNSUPPORTED",
      `cannot open ${withoutSecrets(where)}: this runtime has no disk and no page; pass a whole URL`,
    );
  },

  hubSettings: () => ({ endpoint: DEFAULT_ENDPOINT }),

  cacheEntry(url, name = "subword") {
    // Under the file's own URL, a service worker's `caches.match` would serve the entry in place of the file.
    const key = new URL(url);
    key.searchParams.append("subword-snapshot", "1");
    return {
      async read() {
        const response = await (await caches.open(name)).match(key);
        if (!response) throw new Error("not cached");
        return new Uint8Array(await response.arrayBuffer());
      },
      async write(content) {
        await (await caches.open(name)).put(key, new Response(content));
      },
    };
  },

  pythonSnapshot: () => undefined,

  async save() {
    throw new TokenizerError("UNSUPPORTED", "savePretrained needs a disk; here, use toFiles, toBytes or toJSON");
  },
};
