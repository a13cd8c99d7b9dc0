import { readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { inspect } from "node:util";
import { Tokenizer, TokenizerError } from "subword";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { hubFile } from "../support/hub.js";
import { mockHub } from "../support/mock-hub.js";
import { recorded } from "../support/recorded.js";
import { temporaryFolder } from "../support/temporary.js";

const { model, text, ids } = recorded("loading");
const json = readFileSync(await hubFile(model, "tokenizer.json"));
const vocab = readFileSync(await hubFile(model, "vocab.txt"));
const config = (limit) => JSON.stringify({ do_lower_case: false, model_max_length: limit });
const HTML = "<!DOCTYPE html><html><body>Sign in</body></html>";
const LFS_POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 435797\n`;

let hub;
let home;
beforeEach(async () => {
  hub = await mockHub({ "tokenizer.json": json, "tokenizer_config.json": config(512), "vocab.txt": vocab });
  home = temporaryFolder();
  for (const name in process.env) if (/^(HF_|HUGGING_?FACE_|TRANSFORMERS_)/.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv("HF_HOME", home);
  vi.stubEnv("HF_ENDPOINT", hub.url);
  return () => {
    vi.unstubAllEnvs();
    return hub.close();
  };
});

const load = (options) => Tokenizer.fromPretrained("org/model", options);
const expectBert = async (loading) => expect([...(await loading).encode(text)]).toEqual(ids);
const answer = (status, headers) => (response) => response.writeHead(status, headers).end();
const cacheFiles = () => readdirSync(home, { recursive: true }).filter((name) => name !== "subword");

async function expectFailure(loading, code, words) {
  const error = await loading.then(undefined, (error) => error);
  expect(error).toBeInstanceOf(TokenizerError);
  expect(error).toMatchObject({ code, message: expect.stringContaining(words) });
}

describe("a Hub id", () => {
  test("loads from the real Hub", async () => {
    vi.unstubAllEnvs();
    await expectBert(Tokenizer.fromPretrained(model, { cache: home }));
  });

  test("downloads only what it needs, side by side", async () => {
    // Neither file is sent until both have been asked for.
    const waiting = [];
    for (const name of ["tokenizer.json", "tokenizer_config.json"]) {
      const content = hub.files[name];
      hub.files[name] = (response) => {
        if (waiting.push(() => response.end(content)) === 2) for (const send of waiting) send();
      };
    }
    await expectBert(load());
    expect(hub.downloads()).toEqual(["tokenizer.json", "tokenizer_config.json"]);
  });

  test("falls back to the older files", async () => {
    delete hub.files["tokenizer.json"];
    await expectBert(load());
  });

  test("finds named chat templates", async () => {
    Object.assign(hub.files, { "chat_template.jinja": "A", "additional_chat_templates/tool_use.jinja": "B" });
    expect((await load()).chatTemplates).toEqual({ default: "A", tool_use: "B" });
  });

  test("asks for the revision", async () => {
    await load({ revision: "refs/pr/1" });
    expect(new Set(hub.requests.map(({ revision }) => revision))).toEqual(new Set(["refs%2Fpr%2F1"]));
  });

  test("opens a subfolder with its own templates, or one file", async () => {
    Object.assign(hub.files, {
      "two/vocab.txt": vocab,
      "two/tokenizer_config.json": config(77),
      "two/chat_template.jinja": "A",
      "two/additional_chat_templates/tool_use.jinja": "B",
      "additional_chat_templates/other.jinja": "C",
      "exports/no extension": json,
    });
    const second = await load({ subfolder: "two" });
    expect([second.modelMaxLength, second.chatTemplates]).toEqual([77, { default: "A", tool_use: "B" }]);
    expect((await load()).modelMaxLength).toBe(512);
    await expectBert(load({ subfolder: "exports", file: "no extension" }));
  });

  test("needs neither AbortSignal.any nor URL.canParse", async () => {
    const spies = [vi.spyOn(AbortSignal, "any"), vi.spyOn(URL, "canParse")];
    onTestFinished(vi.restoreAllMocks);
    await expectBert(load({ signal: new AbortController().signal }));
    for (const spy of spies) expect(spy).not.toHaveBeenCalled();
  });

  test("reports progress up to each file's size", async () => {
    const reports = [];
    await load({ onProgress: (report) => report.file === "tokenizer.json" && reports.push(report) });
    const loaded = reports.map((report) => report.loaded);
    expect(loaded).toEqual([...new Set(loaded)].sort((a, b) => a - b));
    expect(reports.at(-1)).toEqual({ file: "tokenizer.json", loaded: json.length, total: json.length });
  });

  test("makes every request through a custom fetch", async () => {
    const custom = vi.fn(fetch);
    await expectBert(load({ fetch: custom }));
    expect(custom).toHaveBeenCalledTimes(hub.requests.length);
  });

  test("stops when aborted, before or during a download", async () => {
    await expectFailure(load({ signal: AbortSignal.abort() }), "ABORTED", "aborted");
    expect(hub.requests).toEqual([]);

    const controller = new AbortController();
    hub.files["tokenizer.json"] = (response) => response.write("{", () => controller.abort());
    await expectFailure(load({ signal: controller.signal }), "ABORTED", "aborted");
    expect(cacheFiles()).toEqual([]);
  });
});

describe("a URL", () => {
  test("names a folder, with or without a last slash, or one file", async () => {
    hub.files.download = json;
    const folder = hub.folderUrl;
    for (const url of [folder, folder.slice(0, -1), new URL("tokenizer.json", folder), `${folder}download`]) {
      await expectBert(Tokenizer.fromPretrained(url));
    }
  });

  test("keeps its query on every request, and out of messages", async () => {
    await Tokenizer.fromPretrained(`${hub.folderUrl}?signature=secret`);
    expect(new Set(hub.requests.map(({ search }) => search))).toEqual(new Set(["?signature=secret"]));
    const missing = Tokenizer.fromPretrained(`${hub.folderUrl}other.json?signature=secret`);
    await expectFailure(missing, "NOT_FOUND", "other.json does not exist");
  });

  test("sends its password as a header, and keeps it out of errors", async () => {
    const url = `${hub.folderUrl.replace("//", "//me:hunter2@")}?sig=secret`;
    await expectBert(Tokenizer.fromPretrained(url));
    expect(hub.requests[0].token).toBe(`Basic ${btoa("me:hunter2")}`);
    const leaky = (url) => Promise.reject(new Error(`cannot fetch ${url}`));
    for (const where of [url, url.replace("http", "htp")]) {
      const error = await Tokenizer.fromPretrained(where, { fetch: leaky, cache: false }).catch((error) => error);
      expect(inspect(error)).toContain("/org/model/");
      expect(inspect(error)).not.toMatch(/hunter2|secret/);
    }
  });

  test.each([
    ["an application's page", (response) => response.end(HTML)],
    ["403", answer(403)],
  ])("may be on a server that answers %s for a missing file", async (_, missing) => {
    hub.intercept = (response, { url }) => (url.endsWith("/tokenizer.json") ? response.end(json) : missing(response));
    await expectBert(Tokenizer.fromPretrained(hub.folderUrl));
  });
});

describe("a failure is not taken for absence", () => {
  const page = (response) => response.end(HTML);
  const listingAnswers = (respond) => ({
    fetch: (url, init) => (url.includes("/api/") ? Promise.resolve(respond()) : fetch(url, init)),
  });

  test.each([
    ["is refused", () => new Response("", { status: 429, headers: { "retry-after": "3600" } })],
    ["is a sign-in page", () => new Response(HTML)],
  ])("when the listing %s", async (_, respond) => {
    Object.assign(hub.files, { "chat_template.jinja": "A", "additional_chat_templates/tool_use.jinja": "B" });
    await expectFailure(load(listingAnswers(respond)), "NETWORK", "the list of the files");
    await load();
    expect((await load(listingAnswers(respond))).chatTemplates).toEqual({ default: "A", tool_use: "B" });
  });

  test("when one file gets 403 from a server that says 404 for missing ones", async () => {
    hub.files["tokenizer_config.json"] = answer(403);
    await expectFailure(Tokenizer.fromPretrained(hub.folderUrl), "UNAUTHORIZED", "tokenizer_config.json");
  });

  test.each([
    ["403", answer(403)],
    ["a page", page],
  ])("when a cached file gets %s as missing ones do, unless there is a new version", async (_, missing) => {
    const files = { "tokenizer.json": json, "tokenizer_config.json": config(512) };
    hub.intercept = (response, { url }) =>
      files[basename(url)] ? response.end(files[basename(url)]) : missing(response);
    const limit = async () => (await Tokenizer.fromPretrained(hub.folderUrl)).modelMaxLength;
    expect(await limit()).toBe(512);
    delete files["tokenizer_config.json"];
    expect([await limit(), await limit()]).toEqual([512, 512]);
    files["tokenizer.json"] = `${json}\n`;
    expect(await limit()).not.toBe(512);
  });

  test.each([
    ["HEAD states the size", { "content-length": vocab.length }],
    ["nothing states the size", {}],
  ])("when a download ends early with no sign, and %s", async (_, headers) => {
    let gets = 0;
    delete hub.files["tokenizer.json"];
    hub.files["vocab.txt"] = (response, { method }) => {
      if (method === "HEAD") return response.writeHead(200, headers).end();
      const body = gets++ === 0 ? vocab.subarray(0, vocab.indexOf("\n", 9000) + 1) : vocab;
      response.socket.end(Buffer.concat([Buffer.from("HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n"), body]));
    };
    await expectBert(load());
  });
});

describe("a busy or silent server", () => {
  test.each([429, 503])("is asked again after %i", async (status) => {
    let tries = 0;
    hub.files["tokenizer.json"] = (response) => (++tries < 3 ? response.writeHead(status).end() : response.end(json));
    await expectBert(load());
  });

  test.each([
    { "retry-after": "3600" },
    { "retry-after": new Date(Date.now() + 3_600_000).toUTCString() },
    { ratelimit: '"api";r=0;t=3600' },
  ])("is not asked again sooner than %j", async (headers) => {
    hub.files["tokenizer.json"] = answer(429, headers);
    await expectFailure(load(), "NETWORK", "HTTP 429");
    expect(hub.downloads().filter((name) => name === "tokenizer.json")).toHaveLength(1);
  });

  test.each([
    ["before it answers", () => {}],
    ["in the middle of a file", (response) => response.writeHead(200).write("{")],
  ])("that stalls %s gives the cached model, or else an error", async (_, stall) => {
    await load();
    for (const name of ["HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"]) vi.stubEnv(name, "0.2");
    hub.files["config.json"] = stall;
    await expectBert(load());
    await expectFailure(load({ cache: false }), "NETWORK", "silent");
  });
});

describe("the token", () => {
  const tokensSeenBy = (server) => [...new Set(server.requests.splice(0).map(({ token }) => token))];

  test("comes from the option, else HF_TOKEN, else the Hub's login file", async () => {
    vi.stubEnv("HF_HOME", temporaryFolder({ token: "from-file\n" }));
    await load();
    expect(tokensSeenBy(hub)).toEqual(["Bearer from-file"]);
    vi.stubEnv("HUGGING_FACE_HUB_TOKEN", "from-older-variable");
    await load();
    expect(tokensSeenBy(hub)).toEqual(["Bearer from-older-variable"]);
    vi.stubEnv("HF_TOKEN", "from-variable");
    await load();
    expect(tokensSeenBy(hub)).toEqual(["Bearer from-variable"]);
    await load({ token: "from-option" });
    expect(tokensSeenBy(hub)).toEqual(["Bearer from-option"]);
  });

  test("reaches no other origin, by URL or by redirect", async () => {
    const other = await mockHub({ "tokenizer.json": json });
    onTestFinished(other.close);
    hub.files["tokenizer.json"] = answer(302, { location: `${other.folderUrl}tokenizer.json` });
    await expectBert(load({ token: "secret" }));
    await expectBert(Tokenizer.fromPretrained(other.folderUrl, { token: "secret" }));
    expect(tokensSeenBy(other)).toEqual([undefined]);
  });
});

describe("the cache", () => {
  test("downloads again only the files that changed", async () => {
    await load();
    hub.requests.length = 0;
    hub.files["tokenizer_config.json"] = config(128);
    expect((await load()).modelMaxLength).toBe(128);
    expect(hub.downloads()).toEqual(["tokenizer_config.json"]);
  });

  test.each([
    ["is down", () => hub.close()],
    ["no longer takes the token", () => Object.assign(hub, { intercept: answer(401) })],
    ["is failing", () => Object.assign(hub, { intercept: answer(503) })],
    ["is behind a sign-in page", () => Object.assign(hub, { intercept: (response) => response.end(HTML) })],
  ])("opens a model when the Hub %s", async (_, breakHub) => {
    await load();
    await breakHub();
    await expectBert(load());
  });

  test("makes no request for a cached commit, or under HF_HUB_OFFLINE", async () => {
    const commit = { revision: "a".repeat(40) };
    await Promise.all([load(), load(commit)]);
    hub.requests.length = 0;
    await expectBert(load(commit));
    vi.stubEnv("HF_HUB_OFFLINE", "1");
    await expectBert(load());
    await expectFailure(load({ revision: "v2" }), "NETWORK", "HF_HUB_OFFLINE");
    expect(hub.requests).toEqual([]);
  });

  test("offline, opens what Python has downloaded", async () => {
    const files = {
      "hub/models--org--model/refs/main": "abc",
      "hub/models--org--model/snapshots/abc/tokenizer.json": json,
    };
    vi.stubEnv("HF_HOME", temporaryFolder(files));
    vi.stubEnv("HF_HUB_OFFLINE", "true");
    await expectBert(load());
  });

  test("knows ~ and the older names of the variables", async () => {
    const model = "python/models--org--model";
    vi.stubEnv(
      "HOME",
      temporaryFolder({ [`${model}/refs/main`]: "abc", [`${model}/snapshots/abc/tokenizer.json`]: json }),
    );
    vi.stubEnv("HUGGINGFACE_HUB_CACHE", "~/python");
    vi.stubEnv("TRANSFORMERS_OFFLINE", "1");
    await expectBert(load());
    expect(hub.requests).toEqual([]);
  });

  test("takes a weak ETag for the strong one", async () => {
    hub.files["tokenizer.json"] = (response, { method }) =>
      response.writeHead(200, { etag: method === "GET" ? 'W/"1"' : '"1"', "content-length": json.length }).end(json);
    await load();
    await load();
    expect(hub.downloads()).toEqual(["tokenizer.json", "tokenizer_config.json"]);
  });

  test("holds a signed URL once, and URLs that name other files apart", async () => {
    const open = (query) => Tokenizer.fromPretrained(`${hub.folderUrl}tokenizer.json?${query}`);
    for (const n of [1, 2]) await open(`X-Amz-Date=${n}&X-Amz-Signature=${n}`);
    await open("sv=1&se=2&sig=3");
    expect(cacheFiles()).toHaveLength(1);
    await open("versionId=2&X-Amz-Signature=3");
    expect(cacheFiles()).toHaveLength(2);
  });

  test("keeps nothing of a download that breaks off or does not parse", async () => {
    hub.files["tokenizer.json"] = (response) => {
      response.writeHead(200, { "content-length": json.length }).write(json.subarray(0, 999), () => response.destroy());
    };
    await expectFailure(load(), "NETWORK", hub.folderUrl);
    hub.files["tokenizer.json"] = json.subarray(0, 999);
    await expectFailure(load(), "INVALID_FILE", `${hub.folderUrl}tokenizer.json`);
    expect(cacheFiles()).toEqual([]);
  });

  test.each([
    ["cut short", (path) => truncateSync(path, 5000)],
    ["overwritten in part", (path) => writeFileSync(path, readFileSync(path).fill(0, 5000, 6000))],
  ])("replaces an entry that was %s", async (_, damage) => {
    await load();
    damage(join(home, cacheFiles()[0]));
    await expectBert(load());
    await hub.close();
    await expectBert(load());
  });

  test("holds one whole entry after loads side by side", async () => {
    await Promise.all([load(), load(), load()].map(expectBert));
    expect(cacheFiles()).toHaveLength(1);
  });

  test("can be off, elsewhere, or impossible to write", async () => {
    const elsewhere = temporaryFolder({ file: "" });
    for (const cache of [false, elsewhere, join(elsewhere, "file")]) await expectBert(load({ cache }));
    expect(cacheFiles()).toEqual([]);
    expect(readdirSync(elsewhere)).toHaveLength(2);
  });
});

describe("a failure says what happened", () => {
  const badToken = { "x-error-message": "Invalid credentials in Authorization header" };
  test.each(
    [
      [answer(401), "NOT_FOUND", "org/model was not found"],
      [answer(404, { "x-error-code": "RepoNotFound" }), "NOT_FOUND", "org/model was not found"],
      [answer(404, { "x-error-code": "RevisionNotFound" }), "NOT_FOUND", 'no revision "main"'],
      [answer(404, { "x-error-code": "EntryNotFound" }), "NOT_FOUND", "found no tokenizer"],
      [answer(401, { "x-error-code": "GatedRepo" }), "UNAUTHORIZED", "is gated"],
      [answer(401, badToken), "UNAUTHORIZED", "does not accept the token"],
      [answer(500), "NETWORK", "HTTP 500"],
      [(response) => response.destroy(), "NETWORK", "check the network"],
      [answer(200, { "content-length": 2 ** 31 }), "LIMIT_EXCEEDED", "too large"],
    ].map(([intercept, code, words]) => ({ intercept, code, words })),
  )("$code: $words", async ({ intercept, code, words }) => {
    hub.intercept = intercept;
    await expectFailure(load(), code, words);
  });

  test.each([
    ["HTML", HTML],
    ["LFS", LFS_POINTER],
  ])("%s in place of a file names the URL", async (kind, content) => {
    hub.files["tokenizer.json"] = content;
    for (const where of ["org/model", `${hub.folderUrl}tokenizer.json`]) {
      await expectFailure(Tokenizer.fromPretrained(where), "INVALID_FILE", kind);
      await expectFailure(Tokenizer.fromPretrained(where), "INVALID_FILE", `${hub.folderUrl}tokenizer.json`);
    }
  });

  test.each([
    [42, {}, "a Hub id, a URL or a path"],
    ["models/bert/tokenizer.json", {}, '"./"'],
    ["org/model", { revision: "../.." }, "revision"],
    ["org/model", { subfolder: "../other" }, "subfolder"],
    ["org/model", { file: "" }, "file"],
    ["org/model", { cache_dir: "x" }, "cache_dir"],
    ["org/model", { token: "a\nb" }, "stray character"],
    ["org/model", { signal: true }, "AbortSignal"],
    [".", { revision: "main" }, "only to a Hub id"],
  ])("%s with %j is refused before any request", async (where, options, words) => {
    await expectFailure(Tokenizer.fromPretrained(where, options), "INVALID_ARGUMENT", words);
    expect(hub.requests).toEqual([]);
  });
});
