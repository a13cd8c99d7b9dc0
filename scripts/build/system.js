// Where things are, and how the scripts run other programs.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const pkg = join(root, "pkg");
/** The build's own modules, which the TypeScript sources import. */
export const generated = join(root, "pkg-template/generated");
/** Tools, built wasm and test downloads, shared by every clone on this machine. */
export const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "subword");

export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/** Ends the script with a message and no stack trace. */
export function fail(message) {
  console.error(`\n${message}`);
  process.exit(1);
}

function spawn(command, args, options) {
  // npm and the programs in node_modules/.bin are batch files on Windows.
  const shell = process.platform === "win32";
  const words = shell ? args.map((arg) => `"${arg}"`) : args;
  return spawnSync(command, words, { cwd: root, encoding: "utf8", maxBuffer: Infinity, shell, ...options });
}

/** Runs a program in view of the user, and ends the script if it fails. */
export function run(command, args, options) {
  const { status, error } = spawn(command, args, { stdio: "inherit", ...options });
  if (status !== 0) fail(`\`${command} ${args.join(" ")}\` failed${error ? `: ${error.message}` : "."}`);
}

/** What a program prints, or undefined if it is missing or fails. */
export function ask(command, args, options) {
  const { status, stdout } = spawn(command, args, options);
  return status === 0 ? stdout.trim() : undefined;
}

/** The files at or below a path, in a fixed order. */
export function filesIn(path) {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesIn(join(path, name)));
}

/** A short hash of the names and contents of some of the project's files. */
export function fingerprint(files) {
  const hash = createHash("sha256");
  for (const file of files) hash.update(`${relative(root, file)}\0`).update(readFileSync(file));
  return hash.digest("hex").slice(0, 16);
}
