// Builds the publishable package into pkg/ and the drop-ins into their dist/, fetching whatever that needs.
//
//   --quick   compiles the wasm with little optimisation, for a short edit-and-test loop
//   --names   keeps the wasm's function names, for a profiler
//   --only M  compiles only the wasm module M, and keeps the others as they were last built
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { installDependencies } from "./build/dependencies.js";
import { generated } from "./build/system.js";
import { buildWasm, MODULES } from "./build/wasm.js";

const options = { quick: { type: "boolean" }, names: { type: "boolean" }, only: { type: "string" } };
const { quick, names, only } = parseArgs({ options }).values;

installDependencies();
for (const name of MODULES) {
  const isKept = only && only !== name && existsSync(join(generated, `${name}.js`));
  if (!isKept) await buildWasm(name, quick ? "quick" : names ? "names" : "release");
}

// This step imports the dependencies that were only just installed.
const { assemblePackage } = await import("./build/package.js");
await assemblePackage();
const { buildDropIns } = await import("./build/drop-ins.js");
await buildDropIns();
