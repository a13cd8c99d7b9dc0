// The slow half of the packaging tests: `npm run test:runtimes`. It installs the bundlers and frameworks from npm,
// and needs `deno`, `bun` and `firefox` on PATH.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { root } from "../../scripts/build/system.js";
import { createApplication, EXPECTED, outputOf, userEnv } from "../support/application.js";
import { launchChromium } from "../support/browser.js";
import { hubFile, hubFolder } from "../support/hub.js";
import { mockHub } from "../support/mock-hub.js";
import { recorded } from "../support/recorded.js";
import { serve, serveFolder } from "../support/server.js";
import { temporaryFolder } from "../support/temporary.js";

const EXPECTED_HEAVY = { counts: [EXPECTED.count, EXPECTED.count], hasLearnt: true };
const EXPECTED_ALL = { ...EXPECTED, loaded: EXPECTED.ids };
const QUIET = { NEXT_TELEMETRY_DISABLED: "1", DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1" };

const app = await createApplication("tests/runtimes/apps");
const browser = await launchChromium();
const hub = await mockHub({
  "tokenizer.json": readFileSync(await hubFile(recorded("loading").model, "tokenizer.json")),
});
writeFileSync(join(app.folder, "server.js"), `export default ${JSON.stringify(hub.folderUrl)};`);
// Keeps the downloads out of the developer's own cache.
userEnv.HF_HOME = join(app.folder, "cache");
afterAll(() => Promise.all([browser.close(), hub.close()]).then(app.remove));

const bin = (name) => join(app.folder, "node_modules/.bin", name);
const printed = async (command, ...args) => JSON.parse(await app.run(command, args, QUIET));

/** Runs a program until the current test ends. */
function start(command, args) {
  const child = spawn(command, args, {
    cwd: app.folder,
    env: { ...userEnv, ...QUIET },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const closed = once(child, "exit");
  onTestFinished(() => child.kill() && closed);
  return { child, closed };
}

/** Starts a server, and returns the address that it prints. */
function startServer(command, ...args) {
  const { child, closed } = start(command, args);
  return new Promise((resolve, reject) => {
    closed.then(() => reject(new Error(`${command} stopped`)), reject);
    child.stdout.on("data", (part) => {
      const url = stripVTControlCharacters(String(part)).match(/http:\/\/127\.0\.0\.1:\d+/);
      if (url) resolve(`${url[0]}/`);
    });
  });
}

async function served(folder) {
  const site = await serveFolder(folder);
  onTestFinished(site.close);
  return site.url;
}

describe("Vite", () => {
  test("serves it in development, with training and the pool", async () => {
    const url = await startServer(bin("vite"), "--host", "127.0.0.1");
    expect(await outputOf(browser, url)).toEqual(EXPECTED_ALL);
    expect(await outputOf(browser, `${url}heavy.html`)).toEqual(EXPECTED_HEAVY);
  });

  test("builds training and the pool", async () => {
    const script =
      'import { build } from "vite"; await build({ build: { rolldownOptions: { input: "heavy.html" } } });';
    await app.run("node", ["--input-type=module", "-e", script]);
    expect(await outputOf(browser, `${await served(join(app.folder, "dist"))}heavy.html`)).toEqual(EXPECTED_HEAVY);
  });
});

test("webpack", async () => {
  await app.run(bin("webpack"), ["--mode", "production", "--entry", "./page.js", "--output-path", "packed"]);
  expect(await outputOf(browser, `${await served(app.folder)}webpack.html`)).toEqual(EXPECTED_ALL);
});

test.each(["--turbopack", "--webpack"])("Next.js %s: server, edge and client", async (bundler) => {
  await app.run(bin("next"), ["build", "next", bundler], QUIET);
  const url = await startServer(bin("next"), "start", "next", "--hostname", "127.0.0.1", "--port", "0");
  expect(await (await fetch(`${url}server`)).json()).toEqual(EXPECTED_ALL);
  for (const page of ["edge", "client"]) expect(await outputOf(browser, url + page), page).toEqual(EXPECTED_ALL);
});

test.each(["node", "jsdom"])("Jest in its %s environment", async (environment) => {
  const env = {
    EXPECTED: JSON.stringify(EXPECTED),
    MODEL_FOLDER: await hubFolder(recorded("loading").model),
    MODEL_URL: hub.folderUrl,
  };
  const report = await app.run(bin("jest"), ["--json", "--env", environment, "--testMatch", "**/jest.check.cjs"], env);
  expect(JSON.parse(report)).toMatchObject({ success: true, numPassedTests: 4 });
});

test("workerd", async () => expect(await printed("node", "workerd.js")).toEqual(EXPECTED_ALL));

test("Deno, with no permissions", async () => expect(await printed("deno", "run", "print.js")).toEqual(EXPECTED));

test("Deno, with only the network", async () => {
  expect(await printed("deno", "run", "--allow-net=127.0.0.1", "print-all.js")).toEqual(EXPECTED_ALL);
});

test("Bun", async () => expect(await printed("bun", "print-all.js")).toEqual(EXPECTED_ALL));

test.each([["deno", "run", "--allow-read", "--allow-sys"], ["bun"]])(
  "%s trains and runs the pool",
  async (...command) => {
    expect(await printed(...command, "print-heavy.js")).toEqual(EXPECTED_HEAVY);
  },
);

test.each([
  ["plain.html", EXPECTED],
  ["loading.html", EXPECTED.ids],
])("Firefox opens %s", async (page, expected) => {
  let deliver;
  const report = new Promise((resolve) => {
    deliver = resolve;
  });
  const inbox = await serve(async (request, response) => {
    if (request.url === "/report") deliver(JSON.parse(await text(request)));
    response.end();
  });
  onTestFinished(inbox.close);
  // With the inbox as its proxy, Firefox's own background requests never leave the machine.
  const port = Number(new URL(inbox.url).port);
  const proxy = {
    type: 1,
    http: "127.0.0.1",
    http_port: port,
    ssl: "127.0.0.1",
    ssl_port: port,
    failover_direct: false,
    allow_bypass: false,
  };
  const preferences = Object.entries(proxy).map(
    ([name, value]) => `user_pref("network.proxy.${name}", ${JSON.stringify(value)});`,
  );
  const profile = temporaryFolder({ "user.js": preferences.join("\n") });

  const { closed } = start("firefox", [
    "--headless",
    "--profile",
    profile,
    `${await served(app.folder)}${page}?${inbox.url}report`,
  ]);
  expect(await Promise.race([report, closed])).toEqual(expected);
});

test("installing the last commit from a git URL gives the package and its command", async () => {
  await app.run("npm", ["install", "--no-audit", `git+${pathToFileURL(root)}`]);
  expect(await printed("node", "print.js")).toEqual(EXPECTED);
  expect(await app.run(bin("subword"), ["--help"])).toContain("train");
});
