// Bundler plugins that adapt wasm-bindgen's output, the glue.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const GLUE_EDITS = [
  // Its asynchronous loader is unused, and bundlers would look for the file that it names.
  [", __wbg_init as default", ""],
  // It is always given a compiled module, but Next's edge runtime makes that in another realm.
  ["!(module instanceof WebAssembly.Module)", "false"],
];

const ENUM = /export const (\w+) = Object\.freeze\((\{[^}]*\})\);/g;
const GLUE_IMPORT = /^import \{[^}]*\} from "([./]+generated\/\w+\.js)";$/m;

function trim(glue) {
  return GLUE_EDITS.reduce(
    (edited, [before, after]) => {
      if (!edited.includes(before)) throw new Error(`wasm-bindgen no longer writes \`${before}\`; update GLUE_EDITS.`);
      return edited.replace(before, after);
    },
    glue.replace(ENUM, ""),
  );
}

/** Replaces `Flag.Pairs` with its number. A module may import only enums and types from the glue by name. */
function inlineEnums(code, path) {
  const [statement, glue] = code.match(GLUE_IMPORT) ?? [];
  if (!statement) return;
  let inlined = code.replace(statement, "");
  for (const [, name, members] of readFileSync(join(dirname(path), glue), "utf8").matchAll(ENUM)) {
    if (!new RegExp(`\\b${name}\\b`).test(statement)) continue;
    inlined = inlined.replace(new RegExp(`\\b${name}\\.(\\w+)`, "g"), (use, member) => {
      const [, number] = members.match(new RegExp(`\\b${member}: (\\d+)`)) ?? [];
      if (number === undefined) throw new Error(`${path} uses ${use}, which the wasm does not export.`);
      return number;
    });
  }
  return inlined;
}

/** Trims the glue, and turns its enums into plain numbers where they are used. */
export const adaptedGlue = {
  name: "adapted-glue",
  transform: (code, path) => (/generated[\\/]\w+\.js$/.test(path) ? trim(code) : inlineEnums(code, path)),
};
