// Keeps the layers that docs/architecture.md describes.
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { circles, rustImports, scriptImports } from "../support/imports.js";

/** A module may use those on the lines above its own, and no other. */
const LAYERS = [
  ["error", "features", "limits", "setters"],
  ["reserve"],
  ["text"],
  ["table"],
  ["spec"],
  ["pattern"],
  ["format"],
  ["normalize", "split", "model", "decode"],
  ["tokenizer"],
  ["inputs"],
  ["budget", "collate", "chat", "train"],
  ["lib"],
];

const moduleOf = (file) => file.split(/[/.]/)[0];
const layerOf = (file) => LAYERS.findIndex((layer) => layer.includes(moduleOf(file)));
const core = rustImports("src");

test("each module of the core uses only the layers above it", () => {
  expect([...core.keys()].filter((file) => layerOf(file) < 0)).toEqual([]);
  const breaches = [...core].flatMap(([file, others]) =>
    others
      .filter((other) => moduleOf(other) !== moduleOf(file) && layerOf(other) >= layerOf(file))
      .map((other) => `${file} → ${other}`),
  );
  expect(breaches).toEqual([]);
});

test("no files import each other in a circle", () => {
  const bindings = readdirSync("bindings").map((name) => rustImports(`bindings/${name}/src`));
  expect([core, ...bindings, scriptImports("pkg-template"), scriptImports("www/src")].flatMap(circles)).toEqual([]);
});

test("imports are followed through re-exports, and a circle is seen", () => {
  expect(core.get("tokenizer/encoder.rs")).toEqual(expect.arrayContaining(["error.rs", "model/sink.rs"]));
  expect(scriptImports("pkg-template").get("index.ts")).toContain("tokenizer.ts");
  expect(circles(new Map(Object.entries({ a: ["b"], b: ["c", "a"] })))).toEqual(["a → b → a"]);
});
