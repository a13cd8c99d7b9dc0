// Assembles pkg/: the bundles, their types, the licences and a manifest.
import { chmodSync, cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { bundle, FLAVOURS } from "./bundle.js";
import { writeEncodings } from "./encodings.js";
import { thirdPartyNotice } from "./licenses.js";
import { filesIn, generated, pkg, readJson, root, run } from "./system.js";
import { MODULES } from "./wasm.js";

const writeJson = (path, value) => writeFileSync(path, `${JSON.stringify(value, null, 2)}\n`);

function copyGenerated(ending, folder) {
  for (const file of filesIn(generated)) if (file.endsWith(ending)) cpSync(file, join(folder, basename(file)));
}

function writeTypes() {
  const types = join(pkg, "types");
  // `npm run lint` checks the types.
  run("tsc", ["--noEmit", "false", "--emitDeclarationOnly", "--noCheck", "--outDir", types]);
  copyGenerated(".d.ts", join(types, "generated"));
  // Below this manifest, the same declarations describe CommonJS.
  cpSync(types, join(pkg, "cjs/types"), { recursive: true });
  writeJson(join(pkg, "cjs/package.json"), { type: "commonjs" });
}

/** The root's manifest as seen from inside pkg/, so that the folder is a whole package too. */
function writeManifest() {
  const { files, scripts, workspaces, devDependencies, ...published } = readJson(join(root, "package.json"));
  writeJson(join(pkg, "package.json"), JSON.parse(JSON.stringify(published).replace(/(?<="(\.\/)?)pkg\//g, "")));
}

export async function assemblePackage() {
  rmSync(pkg, { recursive: true, force: true });
  mkdirSync(pkg);
  const modules = await Promise.all(Object.keys(FLAVOURS).map(bundle));
  chmodSync(join(pkg, "node/cli.js"), 0o755);
  for (const name of MODULES) copyGenerated(`${name}_bg.wasm`, join(pkg, "wasm"));
  writeTypes();
  writeManifest();
  await writeEncodings();
  writeFileSync(join(pkg, "THIRD-PARTY-LICENSES.md"), thirdPartyNotice(modules.flat()));
  for (const file of ["README.md", "LICENSE"].flatMap((name) => filesIn(join(root, name)))) {
    cpSync(file, join(pkg, basename(file)));
  }
}
