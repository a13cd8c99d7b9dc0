// Puts figures into the docs.
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, totalmem, type } from "node:os";
import { join } from "node:path";
import { readJson, root } from "../scripts/build/system.js";
import { CONTENDERS } from "./race/contenders.mjs";

const CHART = join(root, "docs/performance.svg");

/** Replaces what lies between `<!-- name -->` and `<!-- /name -->`. */
export function writeBlock(name, markdown) {
  const path = join(root, name === "drop-ins" ? "docs/migrating.md" : "docs/performance.md");
  const page = readFileSync(path, "utf8");
  const block = new RegExp(`(?<=<!-- ${name} -->\\r?\\n).*(?=<!-- /${name} -->)`, "s");
  if (!block.test(page)) throw new Error(`${path} has no <!-- ${name} --> and <!-- /${name} --> to write between`);
  writeFileSync(
    path,
    page.replace(block, () => `\n${markdown}\n\n`),
  );
}

export const writeChart = (svg) => writeFileSync(CHART, svg);

export function describeSetup() {
  const { dependencies } = readJson(join(root, "bench/package.json"));
  const rivals = Object.keys(CONTENDERS).filter((name) => name in dependencies);
  const machine = `${cpus()[0].model.trim()}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  return [
    `Measured on ${machine}, ${type()}, Node ${process.versions.node}.`,
    `The rivals are ${rivals.map((name) => `${name} ${dependencies[name]}`).join(", ")}.`,
  ].join("\n");
}
