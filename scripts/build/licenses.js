// Gathers the licences of everything that the package bundles.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ask, fail, filesIn, generated, readJson, root } from "./system.js";

/** A dependency's licence files, or its MIT one alone where it offers a choice. */
function licenseTexts(folder, expression) {
  const files = readdirSync(folder)
    .filter((name) => /^(licen[cs]e|copying|notice)/i.test(name))
    .flatMap((name) => filesIn(join(folder, name)));
  const mit = expression.includes(" AND ") ? [] : files.filter((file) => /[-_.]mit(\.\w+)?$/i.test(file));
  const texts = (mit.length > 0 ? mit : files).map((file) => readFileSync(file, "utf8").trim());
  return texts.join("\n\n") || `Licensed under ${expression}.`;
}

/** The crates that `crate` links, and those from which the build script takes Unicode tables. */
export function crateLicenses(crate, target) {
  const edges = ["--edges", "normal,build,no-proc-macro", "--prefix", "none"];
  const tree = ask("cargo", ["tree", "--package", crate, "--target", target, ...edges]);
  const metadata = ask("cargo", ["metadata", "--format-version", "1", "--filter-platform", target]);
  if (!tree || !metadata) fail("`cargo tree` or `cargo metadata` failed, so the crates' licences are unknown.");
  const used = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  return JSON.parse(metadata)
    .packages.filter(({ name, version, source }) => source && used.has(`${name} v${version}`))
    .map(({ name, license, manifest_path }) => ({ name, text: licenseTexts(dirname(manifest_path), license ?? "") }));
}

function npmLicenses(modules) {
  const folders = new Set(
    modules.flatMap((path) => path.match(/^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/)?.[0] ?? []),
  );
  return [...folders].map((folder) => {
    const { name, license } = readJson(join(folder, "package.json"));
    return { name, text: licenseTexts(folder, license) };
  });
}

function dataLicenses() {
  const read = (path) => readFileSync(join(root, path), "utf8").trim();
  // tiktoken, which publishes the vocabularies, has the same MIT licence under its own copyright line.
  const openai = read("LICENSE").replace(/^Copyright .*/m, "Copyright (c) 2022 OpenAI, Shantanu Jain");
  return [
    { name: "OpenAI's vocabularies (tiktoken)", text: openai },
    { name: "Unicode Character Database", text: read("node_modules/gpt-tokenizer/data/Unicode-LICENSE.txt") },
  ];
}

/** The notice for a package made of the built wasm and the JavaScript `modules`. Each licence text appears once. */
export function thirdPartyNotice(modules) {
  const crates = filesIn(generated)
    .filter((file) => file.endsWith(".licenses.json"))
    .flatMap(readJson);
  const holders = new Map();
  for (const { name, text } of [...dataLicenses(), ...npmLicenses(modules), ...crates]) {
    holders.set(text, (holders.get(text) ?? new Set()).add(name));
  }
  const sections = [...holders].map(([text, names]) => `## ${[...names].join(", ")}\n\n\`\`\`text\n${text}\n\`\`\`\n`);
  return ["# Licences of what this package bundles\n", ...sections].join("\n");
}
