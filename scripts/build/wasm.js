// Compiles a crate of bindings/ to wasm and its JavaScript glue, unless its sources have been compiled before.
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { crateLicenses } from "./licenses.js";
import { isStored, stored } from "./store.js";
import { filesIn, fingerprint, generated, root, run } from "./system.js";
import { TARGET, useWasmTools } from "./toolchain.js";

const FEATURES = ["simd", "bulk-memory", "nontrapping-float-to-int", "reference-types", "multivalue", "sign-ext"];

// Left alone, wasm-opt undoes `#[inline(never)]`, and V8 then spends tens of megabytes on optimising huge functions.
// The first kilobyte is the far end of Rust's stack; if it is unused, small offsets can be folded into loads.
// In the order of their names, functions lie beside their like, which compresses better.
const OPTIMIZE = [
  "-O3",
  "--low-memory-unused",
  "--one-caller-inline-max-function-size=50",
  "--reorder-functions-by-name",
];

/** For each mode of the build, its changes to cargo's release profile and its flags for wasm-opt. */
const MODES = {
  release: { optimize: OPTIMIZE },
  names: { optimize: [...OPTIMIZE, "--debuginfo"] },
  quick: {
    profile: {
      CARGO_PROFILE_RELEASE_LTO: "off",
      CARGO_PROFILE_RELEASE_OPT_LEVEL: "1",
      CARGO_PROFILE_RELEASE_CODEGEN_UNITS: "64",
      CARGO_PROFILE_RELEASE_INCREMENTAL: "true",
    },
  },
};

const FOR_SIZE = {
  profile: { CARGO_PROFILE_RELEASE_OPT_LEVEL: "z" },
  // The threshold of .cargo/config.toml is low for speed, but ten times that of opt-level z.
  rustflags: ["-Cllvm-args=-inline-threshold=5"],
  optimize: OPTIMIZE.with(0, "-Oz"),
};

/** Between the two: the hot loops are still inlined. */
const LITE = { profile: { CARGO_PROFILE_RELEASE_OPT_LEVEL: "s" }, optimize: OPTIMIZE.with(0, "-Oz") };

/**
 * The wasm modules, each a `crate` of bindings/. Each is compiled again when a path that it `uses` changes, but for
 * those that it `ignores`. It may have `features` in place of the default ones, and settings of its own for `release`.
 */
const CRATES = {
  engine: { uses: ["build", "src"], ignores: ["src/train", "src/chat"] },
  lite: { crate: "engine", features: [], uses: ["build", "src"], ignores: ["src/train", "src/chat"], release: LITE },
  train: { uses: ["build", "src"], ignores: ["src/chat"] },
  chat: {
    uses: [
      "bindings/engine/build.rs",
      "src/chat",
      "src/format/json",
      "src/error.rs",
      "src/limits.rs",
      "src/reserve.rs",
      "src/text/marker.rs",
    ],
    release: FOR_SIZE,
  },
  jsonl: { uses: [] },
};

export const MODULES = Object.keys(CRATES);

function sourcesOf(name) {
  const { crate = name, uses, ignores = [] } = CRATES[name];
  const paths = ["Cargo.toml", "Cargo.lock", ".cargo", ...uses, `bindings/${crate}`];
  const files = [fileURLToPath(import.meta.url), ...paths.flatMap((path) => filesIn(join(root, path)))];
  return files.filter((file) => !ignores.some((folder) => file.startsWith(join(root, folder) + sep)));
}

/** Cargo's environment, with the changes in `profile` and further `rustflags`. */
function environment(profile, rustflags = []) {
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
  // RUSTFLAGS would replace the SIMD flag in .cargo/config.toml, whereas the target's own variable adds to it.
  const { RUSTFLAGS: _, ...env } = { ...process.env, ...profile };
  // Keeps the builder's home folder out of the published module.
  const remap = /\s/.test(cargoHome) ? [] : [`--remap-path-prefix=${cargoHome}=`];
  return { ...env, CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS: [...remap, ...rustflags].join(" ") };
}

function finish(name, optimize, folder) {
  const wasm = join(folder, `${name}_bg.wasm`);
  if (optimize) run("wasm-opt", [wasm, "-o", wasm, ...optimize, ...FEATURES.map((feature) => `--enable-${feature}`)]);
  writeFileSync(
    join(folder, `${name}.licenses.json`),
    JSON.stringify(crateLicenses(`subword-${CRATES[name].crate ?? name}`, TARGET)),
  );
}

function compile(name, { profile, rustflags, optimize }, folder) {
  useWasmTools();
  const flags = ["--target", "web", "--mode", "no-install", "--no-pack", "--no-opt"];
  const output = ["--out-dir", folder, "--out-name", name];
  const env = environment(profile, rustflags);
  const { crate = name, features } = CRATES[name];
  const forCargo = features ? ["--", "--no-default-features", `--features=${features}`] : [];
  run("wasm-pack", ["--log-level", "error", "build", `bindings/${crate}`, ...flags, ...output, ...forCargo], { env });
  rmSync(join(folder, ".gitignore"), { force: true });
  finish(name, optimize, folder);
}

/** Puts the module `name`, built in `mode`, into pkg-template/generated. */
export async function buildWasm(name, mode) {
  const key = `${name}-${fingerprint(sourcesOf(name))}`;
  // A finished release build is quicker than a quick one.
  const chosen = mode === "quick" && isStored(`${key}-release`) ? "release" : mode;
  const settings = CRATES[name][chosen] ?? MODES[chosen];
  const folder = await stored(`${key}-${chosen}`, (draft) => compile(name, settings, draft));
  cpSync(folder, generated, { recursive: true });
}
