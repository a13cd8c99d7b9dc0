import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../../scripts/build/system.js";

/** The first stands for the files at the top of `www/src`, but for `main.tsx`. */
const LAYERS = [".", "worker", "state", "ui", "editor", "views", "shell", "main.tsx"];

test("no folder of the playground uses a later one", () => {
  const source = join(root, "www/src");
  const layerOf = (path) => Math.max(0, LAYERS.indexOf(relative(source, path).split(sep)[0]));
  const files = readdirSync(source, { recursive: true }).filter((name) => /\.tsx?$/.test(name));
  const imports = files.flatMap((name) => {
    const from = join(source, name);
    const paths = readFileSync(from, "utf8").matchAll(/"(\.\.?\/[^"]+\.tsx?)"/g);
    return Array.from(paths, ([, path]) => [from, join(dirname(from), path)]);
  });
  expect(imports.length).toBeGreaterThan(100);
  expect(imports.filter(([from, to]) => layerOf(to) > layerOf(from))).toEqual([]);
});
