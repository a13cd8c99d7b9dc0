// Checks the format, lints and types of all the code, and that the core links without std.
import { join } from "node:path";
import { ask, run } from "./build/system.js";
import { TARGET, useRust } from "./build/toolchain.js";

const NO_STD_PROGRAM = ".ci/no_std.rs";

function linkWithoutStd() {
  run("cargo", ["build", "--lib", "--no-default-features", "--target", TARGET]);
  const built = JSON.parse(ask("cargo", ["metadata", "--no-deps", "--format-version", "1"])).target_directory;
  const forWasm = join(built, TARGET, "debug");
  const core = ["--extern", `subword=${join(forWasm, "libsubword.rlib")}`];
  const dependencies = ["-L", join(forWasm, "deps"), "-L", join(built, "debug/deps")];
  const output = ["--crate-type", "cdylib", "--target", TARGET, "--out-dir", forWasm];
  run("rustc", [NO_STD_PROGRAM, "--edition", "2024", "-D", "warnings", ...core, ...dependencies, ...output]);
}

// The TypeScript is checked against the generated glue, and the playground against the built package.
run("node", ["scripts/build.js"]);
useRust();

run("rustfmt", ["--check", "--edition", "2024", ...ask("git", ["ls-files", "*.rs"]).split("\n")]);
const denyWarnings = ["--", "-D", "warnings"];
run("cargo", ["clippy", "--workspace", "--all-targets", ...denyWarnings]);
// Again as they ship: with SIMD and 32-bit sizes.
run("cargo", ["clippy", "--target", TARGET, "--workspace", "--exclude", "subword", ...denyWarnings]);
run("cargo", ["clippy", "--target", TARGET, "--package", "subword-engine", "--no-default-features", ...denyWarnings]);
run("cargo", ["clippy", "--manifest-path", "fuzz/Cargo.toml", "--target-dir", "target", ...denyWarnings]);
linkWithoutStd();

run("biome", ["check", "--error-on-warnings"]);
run("tsc", ["--project", "."]);
run("tsc", ["--project", "drop-ins"]);
run("tsc", ["--project", "www"]);
