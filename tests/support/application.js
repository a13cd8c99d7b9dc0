// An application outside the checkout that has installed the packed tarball, as users will.
import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { pkg, root } from "../../scripts/build/system.js";
import { hubFile } from "./hub.js";
import { recorded } from "./recorded.js";

const bert = recorded("loading");
const openai = recorded("encodings");

/** What tests/packaging/app/check.js must give, wherever it runs. */
export const EXPECTED = {
  count: openai.encodings.o200k_base.plain.length,
  lite: openai.encodings.o200k_base.plain,
  ids: bert.ids,
  isOneClass: true,
};

/** The environment of a user's shell: without what the running npm script and Vitest have added. */
export const userEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_local)|VITEST|NODE_ENV$)/.test(name),
  ),
);

/** Copies tests/packaging/app and the folders in `more` to a new place, and installs the tarball there. */
export async function createApplication(...more) {
  const folder = mkdtempSync(join(tmpdir(), "subword-app-"));
  for (const source of ["tests/packaging/app", ...more]) cpSync(join(root, source), folder, { recursive: true });
  const vocabulary = readFileSync(await hubFile(bert.model, "tokenizer.json"), "utf8");
  const inputs = JSON.stringify({ vocabulary, sentence: bert.text, text: openai.text });
  writeFileSync(join(folder, "inputs.js"), `export default ${inputs};`);
  writeFileSync(join(folder, "inputs.json"), inputs);

  /** What a program prints when it is run in the application's folder. */
  async function run(command, args, env) {
    const options = { cwd: folder, env: { ...userEnv, ...env }, maxBuffer: Infinity };
    const { stdout } = await promisify(execFile)(command, args, options).catch((error) => {
      throw new Error(`${error.message}\n${error.stdout}`);
    });
    return stdout.trim();
  }
  const tarball = join(folder, await run("npm", ["pack", "--silent", pkg]));
  await run("npm", ["install", "--ignore-scripts", "--no-audit", tarball]);
  return { folder, tarball, run, remove: () => rmSync(folder, { recursive: true, force: true }) };
}

/** Opens a page of the application, and returns what it writes into its <output>. */
export async function outputOf(browser, url) {
  const page = await browser.newPage();
  try {
    const crash = new Promise((_, reject) => page.on("pageerror", reject));
    const output = page.goto(url).then(() => page.locator("output:not(:empty)").textContent({ timeout: 120_000 }));
    return JSON.parse(await Promise.race([output, crash]));
  } finally {
    await page.close();
  }
}
