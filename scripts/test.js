// Builds the package, then runs every Rust, Node, browser and packaging test.
import { run } from "./build/system.js";
import { useRust } from "./build/toolchain.js";

run("node", ["scripts/build.js"]);
useRust();
run("cargo", ["test", "--workspace", "--features", "rayon"]);
run("vitest", ["run", "--project", "!runtimes"]);
