// Finds or fetches the tools that compile Rust to wasm. Nothing is installed system-wide.
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ask, cache, fail, root, run } from "./system.js";

export const TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = ["rust=1.96.0", `rust-std-${TARGET}=1.96.0`];
const CONDA_TOOLS = ["wasm-pack", "binaryen"];
const WASM_PACK_VERSION = "0.14.0";

const isOnPath = (program) => ask(program, ["--version"]) !== undefined;

function putFirstOnPath(folder) {
  process.env.PATH = folder + delimiter + process.env.PATH;
}

function hasTarget() {
  const libraries = ask("rustc", ["--print", "target-libdir", "--target", TARGET]);
  return libraries !== undefined && existsSync(libraries);
}

/** Puts conda-forge's `packages` on PATH, from the cache's folder `name`. False if there is no conda to fetch them. */
function useConda(name, packages) {
  const folder = join(cache, name);
  const programs = join(folder, process.platform === "win32" ? "Library/bin" : "bin");
  if (!existsSync(programs)) {
    const manager = ["micromamba", "mamba", "conda"].find(isOnPath);
    if (!manager) return false;
    console.log(`Installing ${packages.join(", ")} from conda-forge into ${folder}`);
    run(manager, ["create", "-qy", "-p", folder, "--override-channels", "-c", "conda-forge", ...packages]);
  }
  putFirstOnPath(programs);
  return true;
}

/** Leaves on PATH a Rust that compiles to wasm: the user's own, else rustup's, else conda-forge's. */
export function useRust() {
  const conda = join(cache, "conda");
  // If conda's is there, rustup has failed before.
  if (!hasTarget() && !existsSync(conda)) ask("rustup", ["target", "add", TARGET]);
  if (hasTarget()) return;
  if (!useConda("conda", [...CONDA_RUST, ...CONDA_TOOLS])) {
    fail(`Building needs Rust for ${TARGET}. Install rustup (https://rustup.rs) or micromamba, then retry.`);
  }
  if (!hasTarget()) fail(`The toolchain in ${conda} is incomplete. Delete that folder, then retry.`);
}

/** Compiles a program from crates.io into the cache, once, and puts it on PATH. */
function useCrate(crate, program, version) {
  const folder = join(cache, `${program}-${version}`);
  putFirstOnPath(join(folder, "bin"));
  if (ask(program, ["--version"])?.includes(version)) return;
  console.log(`Compiling ${program} ${version} into ${folder}`);
  // Unoptimised, it compiles in a third of the time and still runs in a second or two.
  const env = { ...process.env, CARGO_PROFILE_DEV_DEBUG: "false" };
  run("cargo", ["install", "--locked", "--debug", "--root", folder, "--bin", program, `${crate}@${version}`], { env });
}

/** Leaves Rust, wasm-pack and wasm-bindgen on PATH. wasm-opt is conda's, or else the npm dependency's. */
export function useWasmTools() {
  useRust();
  // conda-forge has in seconds what cargo compiles in minutes.
  if (!isOnPath("wasm-pack") && !useConda("conda-tools", CONDA_TOOLS))
    useCrate("wasm-pack", "wasm-pack", WASM_PACK_VERSION);
  // The program must match the library's version exactly.
  const [, version] = readFileSync(join(root, "Cargo.lock"), "utf8").match(/name = "wasm-bindgen"\s+version = "(.+)"/);
  useCrate("wasm-bindgen-cli", "wasm-bindgen", version);
}
