// An application that has put the packed drop-ins in the place of the originals, which it keeps under other names.
import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { pkg, root } from "../../scripts/build/system.js";
import { userEnv } from "./application.js";

const ORIGINALS = { "original-js-tiktoken": "npm:js-tiktoken@1.0.21", "original-tiktoken": "npm:tiktoken@1.0.22" };

/** Installs `frameworks` beside them. With `keepsOriginals`, nothing is replaced. */
export async function createApplication(frameworks, { keepsOriginals = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "subword-drop-ins-"));
  cpSync(join(root, "tests/drop-ins/app"), folder, { recursive: true });
  async function run(command, ...args) {
    const options = { cwd: folder, env: userEnv, maxBuffer: Infinity };
    const { stdout } = await promisify(execFile)(command, args, options).catch((error) => {
      throw new Error(`${error.message}\n${error.stdout}`);
    });
    return stdout.trim();
  }
  const packed = async (path) => `file:${await run("npm", "pack", "--silent", path)}`;
  const manifest = { type: "module", dependencies: frameworks };
  if (!keepsOriginals) {
    const [subword, js, wasm] = await Promise.all(
      [pkg, join(root, "drop-ins/js-tiktoken"), join(root, "drop-ins/tiktoken")].map(packed),
    );
    manifest.dependencies = { ...frameworks, ...ORIGINALS, subword, "js-tiktoken": js, tiktoken: wasm };
    manifest.overrides = { "js-tiktoken": "$js-tiktoken", tiktoken: "$tiktoken" };
  }
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
  await run("npm", "install", "--ignore-scripts", "--no-audit");

  // Vitest leaves what is in node_modules to Node.
  const importer = join(folder, "node_modules/importer.mjs");
  writeFileSync(importer, "export const use = (name) => import(name);");
  const { use } = await import(pathToFileURL(importer));

  /** The module under a heading of docs/recipes.md. */
  function recipe(heading) {
    const page = readFileSync(join(root, "docs/recipes.md"), "utf8");
    const path = join(folder, `${heading.replace(/\W/g, "")}.js`);
    writeFileSync(path, page.split(`## ${heading}`)[1].match(/```js no-run\r?\n(.*?)```/s)[1]);
    return use(pathToFileURL(path).href);
  }
  return { folder, run, use, recipe, remove: () => rmSync(folder, { recursive: true, force: true }) };
}
