// Finds or fetches the tools that compile Rust to wasm. Nothing is installed system-wide.
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ask, cache, fail, root, run } from "./system.js";

export const TARGET = "wasm32-unknown-unknown";
const CONDA_PACKAGES = ["rust=1.96.0", `rust-std-${TARGET}=1.96.0`, "wasm-pack", "binaryen"];
const WASM_PACK_VERSION = "0.14.0";

const conda = join(cache, "conda");
const condaPrograms = join(conda, process.platform === "win32" ? "Library/bin" : "bin");

function putFirstOnPath(folder) {
  process.env.PATH = folder + delimiter + process.env.PATH;
}

function hasTarget() {
  const libraries = ask("rustc", ["--print", "target-libdir", "--target", TARGET]);
  return libraries !== undefined && existsSync(libraries);
}

/** Leaves on PATH a Rust that compiles to wasm: the user's own, else rustup's, else conda-forge's. */
export function useRust() {
  if (hasTarget()) return;
  if (!existsSync(condaPrograms)) {
    ask("rustup", ["target", "add", TARGET]);
    if (hasTarget()) return;
    const manager = ["micromamba", "mamba", "conda"].find((name) => ask(name, ["--version"]) !== undefined);
    if (!manager) {
      fail(
        `Building needs Rust with the ${TARGET} target. Install rustup (https://rustup.rs) or micromamba, then retry.`,
      );
    }
    console.log(`Installing Rust for wasm from conda-forge into ${conda}`);
    run(manager, ["create", "-qy", "-p", conda, "--override-channels", "-c", "conda-forge", ...CONDA_PACKAGES]);
  }
  putFirstOnPath(condaPrograms);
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
  if (ask("wasm-pack", ["--version"]) === undefined) useCrate("wasm-pack", "wasm-pack", WASM_PACK_VERSION);
  // The program must match the library's version exactly.
  const [, version] = readFileSync(join(root, "Cargo.lock"), "utf8").match(/name = "wasm-bindgen"\s+version = "(.+)"/);
  useCrate("wasm-bindgen-cli", "wasm-bindgen", version);
}
