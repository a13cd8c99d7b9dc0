// The places where a lap can run. Each has a `name`, `runLap(entry)` and `close()`.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { launchChromium } from "../../tests/support/browser.js";
import { serveLaps } from "./site.mjs";

const run = promisify(execFile);
const NODE_LAP = join(import.meta.dirname, "node-lap.mjs");

const majorVersion = async (program) => (await run(program, ["--version"])).stdout.match(/\d+/)[0];

export async function inNode(program) {
  return {
    name: `Node ${await majorVersion(program)}`,
    runLap: async (entry) => JSON.parse((await run(program, [NODE_LAP, JSON.stringify(entry)])).stdout),
    close() {},
  };
}

export async function inChromium(scratch) {
  const site = await serveLaps(scratch);
  const browser = await launchChromium();
  return {
    name: `Chromium ${Number.parseInt(browser.version(), 10)}`,
    async runLap(entry) {
      // Each page gets a context of its own, and so a new process and empty caches.
      const page = await browser.newPage();
      const [results] = await Promise.all([site.expect({ ...entry, settle: 100 }), page.goto(site.url)]).finally(() =>
        page.close(),
      );
      return results;
    },
    close: () => Promise.all([browser.close(), site.close()]),
  };
}

/** Playwright drives only its own build of Firefox, so this starts the program anew for each lap. */
export async function inFirefox(program, scratch) {
  const site = await serveLaps(scratch);
  const profile = await mkdtemp(join(scratch, "firefox-"));
  // With the site as its proxy, Firefox's own downloads fail at once and stay out of the timings.
  const { hostname, port } = new URL(site.url);
  const proxy = { type: 1, http: hostname, http_port: +port, ssl: hostname, ssl_port: +port };
  const preferences = Object.entries({ ...proxy, failover_direct: false, allow_bypass: false }).map(
    ([name, value]) => `user_pref("network.proxy.${name}", ${JSON.stringify(value)});\n`,
  );
  await writeFile(join(profile, "user.js"), preferences);
  return {
    name: `Firefox ${await majorVersion(program)}`,
    runLap(entry) {
      const results = site.expect({ ...entry, settle: 2000 });
      const firefox = spawn(program, ["--headless", "--no-remote", "--profile", profile, site.url], {
        stdio: "ignore",
        // Being stopped so often would otherwise make it offer its safe mode.
        env: { ...process.env, MOZ_DISABLE_AUTO_SAFE_MODE: "1" },
      });
      const closed = once(firefox, "close");
      return results.finally(() => firefox.kill() && closed);
    },
    close: site.close,
  };
}
