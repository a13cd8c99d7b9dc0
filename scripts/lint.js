// Checks the format, lints and types of all the code, and that the core needs no std.
import { run } from "./build/system.js";
import { TARGET, useRust } from "./build/toolchain.js";

// The TypeScript is checked against the generated glue, and the playground against the built package.
run("node", ["scripts/build.js"]);
useRust();

const denyWarnings = ["--", "-D", "warnings"];
run("cargo", ["fmt", "--all", "--check"]);
run("cargo", ["clippy", "--workspace", "--all-targets", ...denyWarnings]);
// Again as they ship: with SIMD, 32-bit sizes and no general regex engine.
run("cargo", ["clippy", "--target", TARGET, "-p", "subword-engine", "-p", "subword-train", ...denyWarnings]);

run("biome", ["check", "--error-on-warnings"]);
run("tsc", ["--project", "."]);
run("tsc", ["--project", "www"]);
