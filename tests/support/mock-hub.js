import { createHash } from "node:crypto";
import { serve } from "./server.js";

/**
 * A local stand-in for the Hub, with the one model `org/model`. Change `files` to publish; a file's value may be a
 * function that answers by itself, and `intercept` answers for every request. `requests` logs what was asked.
 */
export async function mockHub(files) {
  const hub = { files, requests: [], intercept: undefined };
  const server = await serve((request, response) => {
    const { pathname, search } = new URL(request.url, "http://localhost");
    const [, model, revision, name] = pathname.match(/^\/(.+?)\/resolve\/([^/]+)\/(.*)/) ?? [];
    hub.requests.push({ method: request.method, name, revision, search, token: request.headers.authorization });
    response.setHeader("access-control-allow-origin", "*").setHeader("access-control-expose-headers", "etag");

    if (hub.intercept) return hub.intercept(response, request);
    if (pathname.startsWith("/api/models/org/model/")) {
      return response.end(JSON.stringify({ siblings: Object.keys(hub.files).map((rfilename) => ({ rfilename })) }));
    }
    if (model !== "org/model") return response.writeHead(401).end();
    const content = hub.files[decodeURIComponent(name)];
    if (content === undefined) return response.writeHead(404, { "x-error-code": "EntryNotFound" }).end();
    if (typeof content === "function") return content(response, request);
    const etag = `"${createHash("sha1").update(content).digest("hex")}"`;
    response.writeHead(200, { etag, "content-length": Buffer.byteLength(content) }).end(content);
  });
  return Object.assign(hub, server, {
    /** The model's files as a plain folder. */
    folderUrl: `${server.url}org/model/resolve/main/`,
    /** The files that have been sent, sorted. */
    downloads: () =>
      hub.requests
        .filter(({ method, name }) => method === "GET" && name in hub.files)
        .map(({ name }) => name)
        .sort(),
  });
}
