// The files of a folder that git would not ignore.

import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { expandHome, orNothing } from "../../pretrained/node.ts";

/** The patterns of one file, and the way from their folder to the one that is being read. */
interface Rules {
  patterns: Ignore;
  prefix: string;
}

const textOf = (path: string) => orNothing(() => new TextDecoder().decode(readFileSync(path)));

const noPatterns = () => ignore({ ignorecase: false, allowRelativePaths: true });

function rulesIn(path: string): Rules[] {
  const text = textOf(path);
  return text ? [{ patterns: noPatterns().add(text), prefix: "" }] : [];
}

/** The user's own patterns, which hold in every repository. */
function globalIgnoreFile(): string {
  const folder = join(process.env.XDG_CONFIG_HOME || expandHome("~/.config"), "git");
  const config = [expandHome("~/.gitconfig"), join(folder, "config")].map(textOf).join("\n");
  const named = /^\s*excludesfile\s*=\s*"?(.+?)"?\s*$/im.exec(config)?.[1];
  return named ? expandHome(named) : join(folder, "ignore");
}

const isRepository = (folder: string) => existsSync(join(folder, ".git"));

/** The rules that hold in `folder`, weakest first. A repository within another has only its own. */
function rulesOf(folder: string, inherited: Rules[]): Rules[] {
  const outer = isRepository(folder)
    ? [globalIgnoreFile(), join(folder, ".git/info/exclude")].flatMap(rulesIn)
    : inherited;
  return [...outer, ...rulesIn(join(folder, ".gitignore"))];
}

/** `rules` as seen from the subfolder `name`. */
function enter(rules: Rules[], name: string): Rules[] {
  return rules.map(({ patterns, prefix }) => {
    const path = `${prefix}${name}/`;
    if (!patterns.ignores(path)) return { patterns, prefix: path };
    // The user or a nearer rule has overruled this one, which must not go on to exclude all that is in the folder.
    const exception = `!/${path.replace(/[\\*?[\]]/g, "\\$&")}`;
    return { patterns: noPatterns().add(patterns).add(exception), prefix: path };
  });
}

/** The nearest rule that speaks of `name` decides. */
function isIgnored(rules: Rules[], name: string): boolean {
  for (const { patterns, prefix } of rules.toReversed()) {
    const { ignored, unignored } = patterns.test(prefix + name);
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The rules from the folders between `folder` and the root of its repository, if it is in one. */
function inheritedRules(folder: string): Rules[] {
  let root = folder;
  while (!isRepository(root)) {
    if (dirname(root) === root) return [];
    root = dirname(root);
  }
  let rules: Rules[] = [];
  for (const name of relative(root, folder).split(sep).filter(Boolean)) {
    rules = enter(rulesOf(root, rules), name);
    root = join(root, name);
  }
  return rules;
}

/** The files below `folder`, by name. As in git, links are not followed. */
export function filesBelow(folder: string, onFailure: (folder: string, error: unknown) => void): string[] {
  const files: string[] = [];
  function walk(folder: string, inherited: Rules[]): void {
    try {
      const rules = rulesOf(folder, inherited);
      const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
      for (const entry of entries) {
        const { name } = entry;
        const path = folder === "." ? name : `${folder.replace(/[\\/]$/, "")}${sep}${name}`;
        if (name === ".git") continue;
        // To a command, the bare name would be standard input.
        if (entry.isFile() && !isIgnored(rules, name)) files.push(path === "-" ? `.${sep}-` : path);
        if (entry.isDirectory() && !isIgnored(rules, `${name}/`)) walk(path, enter(rules, name));
      }
    } catch (error) {
      onFailure(folder, error);
    }
  }
  walk(folder, inheritedRules(realpathSync(folder)));
  return files;
}
