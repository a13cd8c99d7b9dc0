// Installs the npm dependencies when they are missing or out of date.
import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { filesIn, fingerprint, pkg, root, run } from "./system.js";

const MANIFESTS = ["package.json", "package-lock.json", "www/package.json"];
const stamp = join(root, "node_modules/.installed-from");
const wanted = () => fingerprint(MANIFESTS.flatMap((name) => filesIn(join(root, name))));

export function installDependencies() {
  if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== wanted()) {
    // Without --ignore-scripts, `prepare` would start this build again. The other flags undo what an
    // outer npm command may have left in the environment.
    run("npm", ["install", "--ignore-scripts", "--include=dev", "--no-global", "--no-dry-run", "--no-audit"]);
    rmSync(stamp, { force: true });
    writeFileSync(stamp, wanted());
  }
  // The playground and the tests import the built package by its name.
  const link = join(root, "node_modules/subword");
  rmSync(link, { force: true });
  symlinkSync(pkg, link, "junction");
}
