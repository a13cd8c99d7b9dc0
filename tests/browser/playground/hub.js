// A stand-in Hub. As the real one does, it redirects each file to another origin.
import { createReadStream, existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { serve } from "../../support/server.js";

export const GATED = "somebody/gated";

const CORS = {
  "access-control-allow-origin": "*",
  "access-control-allow-headers": "*",
  "access-control-expose-headers": "*",
};

/** `folders` has the local folder of each model. `requests` logs the paths that were asked for. */
export async function standInHub(folders) {
  const held = new Map();
  const requests = [];

  const store = await serve(async (request, response) => {
    if (request.method === "OPTIONS") return response.writeHead(204, CORS).end();
    const { model, name } = Object.fromEntries(new URL(request.url, store.url).searchParams);
    await held.get(model);
    const path = join(folders[model], name);
    const { size } = statSync(path);
    response.writeHead(200, { ...CORS, etag: `"${size}"`, "content-length": size });
    if (request.method === "HEAD") response.end();
    else createReadStream(path).pipe(response);
  });

  const hub = await serve((request, response) => {
    const refuse = (status, code) => response.writeHead(status, { ...CORS, "x-error-code": code }).end();
    if (request.method === "OPTIONS") return response.writeHead(204, CORS).end();
    requests.push(request.url);
    const [, model, verb, name] =
      request.url.match(/^(?:\/api\/models)?\/(.+?)\/(resolve|revision)\/main\/?([^?]*)/) ?? [];
    if (model === GATED) return refuse(401, "GatedRepo");
    if (!folders[model]) return refuse(401, "RepoNotFound");
    if (verb === "revision") {
      const siblings = readdirSync(folders[model]).map((rfilename) => ({ rfilename }));
      return response.writeHead(200, CORS).end(JSON.stringify({ siblings }));
    }
    if (!existsSync(join(folders[model], name))) return refuse(404, "EntryNotFound");
    response.writeHead(302, { ...CORS, location: `${store.url}?${new URLSearchParams({ model, name })}` }).end();
  });

  return {
    url: hub.url,
    requests,
    /** Stalls a model's downloads until the function that this gives is called. */
    hold(model) {
      let release;
      held.set(model, new Promise((resolve) => (release = resolve)));
      return release;
    },
    reset() {
      held.clear();
      requests.length = 0;
    },
    close: () => Promise.all([hub.close(), store.close()]),
  };
}
