// The Rust API with no wasm and no JavaScript: gives bench/native.rs its files, and lays out what it prints.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/build/system.js";
import { useRust } from "../../scripts/build/toolchain.js";
import { duration, figure, table } from "../measure.mjs";
import { documents, KINDS } from "../texts.mjs";
import { locate } from "../vocabularies.mjs";

const CARGO = ["run", "--quiet", "--release", "--example", "native", "--"];

export async function measure({ vocabularies, scratch }) {
  useRust();
  const texts = KINDS.map((kind) => join(scratch, kind));
  for (const [index, kind] of KINDS.entries()) writeFileSync(texts[index], documents(kind).join("\0"));

  const rows = [["MB/s of encode / decode", "Load", "Warm-up", ...KINDS]];
  for (const name of vocabularies) {
    const { json, ranks } = (await locate(name)).files;
    const printed = execFileSync("cargo", [...CARGO, json ?? ranks, ...texts], { cwd: root, encoding: "utf8" });
    const [load, warmUp, ...speeds] = printed.trim().split("\n");
    const show = (line) => line.split(" ").map(Number).map(figure).join(" / ");
    rows.push([name, duration(Number(load)), duration(Number(warmUp)), ...speeds.map(show)]);
  }
  return { tables: table(rows) };
}
