import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Serves `handler` on a free local port. Returns its `url`, which ends in a slash, and `close`. */
export async function serve(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}

/** Serves a folder's files under the path `base`, with `headers` on each. */
export async function serveFolder(folder, { base = "/", headers = {} } = {}) {
  const server = await serve(async (request, response) => {
    const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    const body = path.startsWith(base) && (await readFile(join(folder, path.slice(base.length))).catch(() => false));
    if (!body) return response.writeHead(404).end();
    response
      .writeHead(200, { "content-type": TYPES[extname(path)] ?? "application/octet-stream", ...headers })
      .end(body);
  });
  return { ...server, url: new URL(base, server.url).href };
}
