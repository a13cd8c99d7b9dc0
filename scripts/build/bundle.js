// Bundles pkg-template/ once for each kind of runtime that the exports map tells apart.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { build } from "rolldown";
import { adaptedGlue } from "./glue.js";
import { standInFor } from "./inline.js";
import { COMMON_MODULES, LITE_MODULES, liteCopies } from "./lite.js";
import { pkg, readJson, root } from "./system.js";

const template = join(root, "pkg-template");
const COMMON = { cwd: root, transform: { target: "es2022" }, checks: { bundlerTimings: false } };

/** Keyed by the folder of pkg/ that each is built into. The wasm is inlined, or imported with `wasmQuery`. */
export const FLAVOURS = {
  node: { platform: "node", format: "esm" },
  cjs: { platform: "node", format: "cjs" },
  web: { platform: "browser", format: "esm" },
  workerd: { platform: "browser", format: "esm", wasmQuery: "" },
  edge: { platform: "browser", format: "esm", wasmQuery: "?module" },
};

/** The source of each output file: the exports map's entries and the CLI. */
function entriesOf(flavour) {
  const entries = flavour === "node" ? { cli: "cli/main.ts", "cli-worker": "cli/corpus/worker.ts" } : {};
  for (const { types, module } of Object.values(readJson(join(root, "package.json")).exports)) {
    if (types) entries[basename(module, ".js")] = types.import.replace("./pkg/types/", "").replace(".d.ts", ".ts");
  }
  return Object.fromEntries(Object.entries(entries).map(([name, source]) => [name, join(template, source)]));
}

/** A module and all that it imports, as minified text. CommonJS is for Node. */
async function asOneScript(input, format, plugins) {
  const { output } = await build({
    ...COMMON,
    input,
    platform: format === "cjs" ? "node" : "browser",
    plugins,
    write: false,
    output: { format, codeSplitting: false, minify: true },
  });
  return output[0].code;
}

/** In Node, an import of `x.ts` gets its twin `x.node.ts`, if it has one. */
const nodeTwins = {
  name: "node-twins",
  resolveId(specifier, importer) {
    if (!importer?.startsWith(template) || !/^\..*\.ts$/.test(specifier)) return;
    const twin = join(dirname(importer), specifier.replace(/\.ts$/, ".node.ts"));
    if (existsSync(twin) && twin !== importer) return twin;
  },
};

const wasmModules = (flavour) => ({
  name: "wasm-modules",
  // The files of pkg/wasm/ are for the platform to load.
  resolveId: (specifier) => (/^\.\.\/wasm\/\w+\.wasm/.test(specifier) ? false : undefined),
  load: async (path) => (path.endsWith(".wasm") ? { code: await standInFor(path, flavour), moduleType: "js" } : null),
});

/** The vocabularies stay in files of their own, which all the flavours of one module format share. */
const sharedVocabularies = ({ format }) => ({
  name: "shared-vocabularies",
  resolveId(specifier) {
    if (!specifier.startsWith("vocabulary:")) return;
    const name = specifier.slice("vocabulary:".length);
    return { id: `../data/${name}.${format === "cjs" ? "cjs" : "js"}`, external: true };
  },
});

/** A worker is handed the compiled module, so its script carries no wasm. */
const withoutWasm = {
  name: "without-wasm",
  load: (path) => (path.endsWith(".wasm") ? { code: "export default undefined;", moduleType: "js" } : undefined),
};

/** An import of `./x.ts?script` gives that module as one classic script in a string, which no bundler can lose. */
const scripts = ({ platform }) => ({
  name: "scripts",
  resolveId: (specifier, importer) => (specifier.endsWith("?script") ? join(dirname(importer), specifier) : undefined),
  async load(path) {
    if (!path.endsWith("?script")) return;
    const plugins = [platform === "node" && nodeTwins, withoutWasm, adaptedGlue];
    const script = await asOneScript(path.replace(/\?script$/, ""), platform === "node" ? "cjs" : "iife", plugins);
    return { code: `export default ${JSON.stringify(script)};`, moduleType: "js" };
  },
});

/** Writes pkg/<name>/, and returns the paths of the modules that went into it. */
export async function bundle(name) {
  const flavour = FLAVOURS[name];
  const { platform, format } = flavour;
  // Jest, the main user of CommonJS, hides these two globals under jsdom.
  const inject = { TextDecoder: ["node:util", "TextDecoder"], TextEncoder: ["node:util", "TextEncoder"] };
  const { output } = await build({
    ...COMMON,
    input: entriesOf(name),
    platform,
    makeAbsoluteExternalsRelative: false,
    transform: { ...COMMON.transform, ...(format === "cjs" && { inject }) },
    plugins: [
      liteCopies,
      platform === "node" && nodeTwins,
      scripts(flavour),
      wasmModules(flavour),
      adaptedGlue,
      sharedVocabularies(flavour),
    ],
    output: {
      dir: join(pkg, name),
      format,
      exports: "named",
      chunkFileNames: "[name]-[hash].js",
      comments: { jsdoc: false },
      // One character past Latin-1 would double the memory of a whole file, inlined wasm included.
      minify: { compress: false, mangle: false, codegen: { removeWhitespace: false, asciiOnly: true } },
      // Each file is another wait at start-up, so what the entries share is one.
      codeSplitting: {
        groups: [
          { name: "common", test: COMMON_MODULES },
          { name: "lite", test: LITE_MODULES },
          { name: "core", test: /pkg-template[\\/](index|internal|encodings[\\/]bundled)\.ts$/ },
        ],
      },
      // Jest has no `import()` without a flag.
      dynamicImportInCjs: false,
    },
  });
  return output.flatMap((chunk) => chunk.moduleIds ?? []);
}
