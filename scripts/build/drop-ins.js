// Builds dist/ in each folder of drop-ins/: its entries as ES modules and as CommonJS, their types, and the encodings.
import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { build } from "rolldown";
import { readRanks } from "./encodings.js";
import { pkg, readJson, root, run } from "./system.js";

const home = join(root, "drop-ins");

/** The originals' patterns, special tokens and addresses. */
const REGISTRY = readJson(join(home, "tiktoken/registry.json"));

/** JavaScript has no `(?i:…)`, so js-tiktoken spells out each case. */
const CONTRACTIONS = "('s|'S|'t|'T|'re|'rE|'Re|'RE|'ve|'vE|'Ve|'VE|'m|'M|'ll|'lL|'Ll|'LL|'d|'D)";

const PACKAGES = {
  "js-tiktoken": { entries: ["index", "lite"], respell: (pattern) => pattern.replace(/\(\?i:.*?\)/g, CONTRACTIONS) },
  tiktoken: { entries: ["index", "lite", "init", "lite-init", "load"], respell: (pattern) => pattern },
};

/** The encodings whose ranks are another's. */
const RANK_FILES = { gpt2: "r50k_base", p50k_edit: "p50k_base" };

const RANKS_TYPE =
  "declare const ranks: { pat_str: string; special_tokens: Record<string, number>; bpe_ranks: string };";

function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** A rank file in the originals' short form: `! FIRST_RANK TOKEN TOKEN…` for each run of ranks. */
function shortRanks(name) {
  const words = [];
  let next;
  for (const row of `${readRanks(RANK_FILES[name] ?? name)}`.trim().split("\n")) {
    const [token, rank] = row.split(" ");
    words.push(Number(rank) === next ? ` ${token}` : `\n! ${rank} ${token}`);
    next = Number(rank) + 1;
  }
  return words.join("").slice(1);
}

/** `encoding` as a module. Where it shares its ranks, it imports them, so that a bundle holds them once. */
function ranksModule(name, encoding, format) {
  const shared = RANK_FILES[name];
  const [fields, from] = [JSON.stringify({ ...encoding, ...(shared && { bpe_ranks: undefined }) }), `"./${shared}.js"`];
  const object = (base) => (shared ? `{ ...${fields}, bpe_ranks: ${base}.bpe_ranks }` : fields);
  if (format === "cjs") return `module.exports = ${object(`require(${from})`)};\n`;
  return `${shared ? `import base from ${from};\n` : ""}export default ${object("base")};\n`;
}

async function bundle(folder, entries, format) {
  const inject = { TextDecoder: ["node:util", "TextDecoder"], TextEncoder: ["node:util", "TextEncoder"] };
  const ranks = (specifier) => specifier.startsWith("ranks:") && `./ranks/${specifier.slice("ranks:".length)}.js`;
  await build({
    cwd: root,
    input: Object.fromEntries(entries.map((entry) => [entry, join(folder, `src/${entry}.ts`)])),
    platform: format === "cjs" ? "node" : "neutral",
    external: ["subword"],
    makeAbsoluteExternalsRelative: false,
    checks: { bundlerTimings: false },
    // Jest hides these two globals under jsdom.
    transform: { target: "es2022", ...(format === "cjs" && { inject }) },
    plugins: [{ name: "ranks", resolveId: (id) => (ranks(id) ? { id: ranks(id), external: true } : null) }],
    output: { dir: join(folder, "dist", format), format, exports: "named", comments: { jsdoc: false } },
  });
}

/** What only tiktoken has: its data as JSON, and a module for applications that import its WebAssembly. */
async function writeTiktokenExtras(dist, encodings) {
  for (const [name, encoding] of encodings) write(join(dist, `json/${name}.json`), JSON.stringify(encoding));
  write(join(dist, "empty.wasm"), Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0));
  write(join(dist, "empty.wasm.d.ts"), "declare const module: WebAssembly.Module;\nexport default module;\n");
  const { output } = await build({ input: join(home, "shared/models.ts"), write: false });
  const { MODELS } = await import(`data:text/javascript,${encodeURIComponent(output[0].code)}`);
  const pairs = Object.entries(MODELS).flatMap(([encoding, models]) => models.map((model) => [model, encoding]));
  write(join(dist, "json/model_to_encoding.json"), JSON.stringify(Object.fromEntries(pairs)));
}

export async function buildDropIns() {
  const types = join(root, "target/drop-in-types");
  rmSync(types, { recursive: true, force: true });
  run("tsc", ["--project", home, "--noEmit", "false", "--emitDeclarationOnly", "--noCheck", "--outDir", types]);
  const ranks = Object.keys(REGISTRY).map(shortRanks);

  for (const [name, { entries, respell }] of Object.entries(PACKAGES)) {
    const [folder, dist] = [join(home, name), join(home, name, "dist")];
    const encodings = Object.entries(REGISTRY).map(([encoding, { explicit_n_vocab, pat_str, special_tokens }], at) => [
      encoding,
      { explicit_n_vocab, pat_str: respell(pat_str), special_tokens, bpe_ranks: ranks[at] },
    ]);
    rmSync(dist, { recursive: true, force: true });
    for (const [format, type, exporting] of [
      ["esm", "module", "export default"],
      ["cjs", "commonjs", "export ="],
    ]) {
      await bundle(folder, entries, format);
      write(join(dist, format, "package.json"), `${JSON.stringify({ type })}\n`);
      for (const part of ["shared", name])
        cpSync(join(types, part), join(dist, format, "types", part), { recursive: true });
      for (const entry of entries) {
        write(join(dist, format, `${entry}.d.ts`), `export * from "./types/${name}/src/${entry}.js";\n`);
      }
      for (const [encoding, data] of encodings) {
        write(join(dist, format, `ranks/${encoding}.js`), ranksModule(encoding, data, format));
        write(join(dist, format, `ranks/${encoding}.d.ts`), `${RANKS_TYPE}\n${exporting} ranks;\n`);
      }
    }
    for (const file of [join(root, "LICENSE"), join(pkg, "THIRD-PARTY-LICENSES.md")])
      cpSync(file, join(dist, basename(file)));
    if (name === "tiktoken") await writeTiktokenExtras(dist, encodings);
  }
}
