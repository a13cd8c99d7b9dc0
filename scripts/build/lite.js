// `subword/lite/…` runs the same TypeScript as the whole package, on an engine of its own.
import { readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { root } from "./system.js";

const MARK = "?lite";
const lite = join(root, "pkg-template/lite") + sep;

/** What needs no engine. Both keep it in common, so that an error of either is a `TokenizerError`. */
export const COMMON_MODULES = /pkg-template[\\/](errors|check|models|wasm[\\/](instance|spelling|base64))\.ts$/;

/** All else that is only in the lite entries. */
export const LITE_MODULES = /\?lite$|generated[\\/]lite|lite[\\/]tokenizer\.ts$/;

/** A bundler plugin: what a lite entry imports is a second copy, in which the lite engine stands for the whole one. */
export const liteCopies = {
  name: "lite-copies",
  async resolveId(specifier, importer) {
    if (!specifier.startsWith(".") || !(importer?.endsWith(MARK) || importer?.startsWith(lite))) return;
    if (/generated\/engine/.test(specifier)) return join(dirname(importer), specifier.replace("engine", "lite"));
    const { id } = await this.resolve(specifier, importer.replace(MARK, ""));
    return id.startsWith(lite) || COMMON_MODULES.test(id) ? id : id + MARK;
  },
  load: (id) => (id.endsWith(MARK) ? { code: readFileSync(id.replace(MARK, ""), "utf8"), moduleType: "ts" } : null),
};
