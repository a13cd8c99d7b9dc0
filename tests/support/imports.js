// Reads which source files import which others.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";

const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => ending.test(name) && !/generated|(^|[\\/])tests\.rs$/.test(name))
    .map((name) => join(folder, name));

const codeOf = (file) => readFileSync(file, "utf8").replace(/\/\/.*/g, "");

/** `a::{b, c::d}` as `["a::b", "a::c::d"]`. */
function expand(tree) {
  let flat = tree.replace(/ as \w+/g, "").replace(/\s/g, "");
  const prefixed = (_, prefix, items) => items.replace(/[^,]+/g, (item) => prefix + item);
  while (flat.includes("{")) flat = flat.replace(/([\w:]*)\{([^{}]*)\}/g, prefixed);
  return flat.split(",").filter(Boolean);
}

const rustCode = (file) => codeOf(file).replace(/#\[cfg\(test\)\]\nmod \w+ \{.*/s, "");
const usedPaths = (file) =>
  [...rustCode(file).matchAll(/^(?:pub\S* )?use ([^;]+);/gm)].flatMap(([, tree]) => expand(tree));
const isFolderRoot = (file) => /^(mod|lib)\.rs$/.test(basename(file));

function childModule(file, name) {
  const folder = isFolderRoot(file) ? dirname(file) : file.slice(0, -".rs".length);
  return [join(folder, `${name}.rs`), join(folder, name, "mod.rs")].find(existsSync);
}

function parentModule(file) {
  const folder = dirname(isFolderRoot(file) ? dirname(file) : file);
  return [join(folder, "mod.rs"), join(folder, "lib.rs"), `${folder}.rs`].find(existsSync);
}

/** The file that defines what `path` names in `from`, past any re-export. `undefined` if it is another crate's. */
function definer(root, from, path) {
  const names = path.split("::").filter((name) => name !== "self");
  if (!["crate", "super"].includes(names[0]) && !childModule(from, names[0])) return undefined;
  let file = from;
  for (const name of names) {
    const module = { crate: join(root, "lib.rs"), super: parentModule(file) }[name] ?? childModule(file, name);
    if (typeof module !== "string") {
      const source = usedPaths(file).find((other) => other.endsWith(`::${name}`));
      return source ? definer(root, file, source) : file;
    }
    file = module;
  }
  return file;
}

function graph(root, files, importsOf) {
  const others = (file) => [...new Set(importsOf(file))].filter((other) => other && other !== file);
  const name = (file) => relative(root, file).replaceAll("\\", "/");
  return new Map(files.map((file) => [name(file), others(file).map(name)]));
}

/** For each file of the crate in `root`, the files whose items it names. */
export function rustImports(root) {
  return graph(root, filesIn(root, /\.rs$/), (file) => {
    const inline = rustCode(file).match(/(?<!\$)\b(crate|super)(::\w+)+\b(?!::)/g) ?? [];
    return [...usedPaths(file), ...inline].map((path) => definer(root, file, path));
  });
}

/** For each TypeScript file in `root`, the files that it imports values from. */
export function scriptImports(root) {
  return graph(root, filesIn(root, /\.tsx?$/), (file) => {
    const found = codeOf(file).matchAll(/^(?:import|export)(?! type)[^;]*? from "(\.[^"?]*)"/gm);
    return [...found].map(([, path]) => join(dirname(file), path));
  });
}

/** A circle for each import that closes one, as `a → b → a`. */
export function circles(imports) {
  const [found, done, trail] = [[], new Set(), []];
  function visit(file) {
    if (trail.includes(file)) found.push([...trail.slice(trail.indexOf(file)), file].join(" → "));
    if (done.has(file)) return;
    done.add(file);
    trail.push(file);
    for (const other of imports.get(file) ?? []) visit(other);
    trail.pop();
  }
  for (const file of imports.keys()) visit(file);
  return found;
}
