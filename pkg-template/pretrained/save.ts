// Saves a tokenizer into a folder that may hold another.

import { folderOnDisk } from "./disk.ts";
import type { Files, Folder } from "./folder.ts";
import { staleFiles } from "./layout.ts";
import { builtin, diskFailure, orNothing } from "./node.ts";
import { type Change, transact } from "./transaction.ts";

/** Writes `files`, and removes the older files that would override them. `templates` are those that `files` hold. */
export async function saveToDisk(where: string, files: Files, templates: string[]): Promise<void> {
  try {
    builtin("node:fs").mkdirSync(where, { recursive: true });
    await transact(where, () => planSave(folderOnDisk(where), files, new Set(templates.map(comparable))));
  } catch (cause) {
    throw diskFailure("save to", where, cause);
  }
}

async function planSave(folder: Folder, files: Files, savedTemplates: Set<string>): Promise<Change> {
  const existing = await folder.list();
  const remove = staleFiles(existing, Object.keys(files));
  const write = { ...files };
  const originals = new Map<string, string>();
  // A template is written by hand, and this may be its only copy.
  for (const name of existing.filter((name) => remove.includes(name) || Object.hasOwn(files, name))) {
    const content = /\.jinja$|(config|chat_template)\.json$/.test(name) && (await folder.read(name));
    if (!content || templatesIn(name, content).every((source) => savedTemplates.has(comparable(source)))) continue;
    let copy = `${name}.bak`;
    for (let n = 2; existing.includes(copy); n++) copy = `${name}.${n}.bak`;
    write[copy] = content;
    originals.set(copy, name);
  }
  return { write, remove, originals };
}

const comparable = (template: string) => template.replaceAll("\r\n", "\n").trim();

/** The chat templates in a file. If that cannot be told, its whole text stands for them. */
function templatesIn(name: string, content: Uint8Array): string[] {
  const text = new TextDecoder().decode(content);
  if (name.endsWith(".jinja")) return [text];
  if (!text.includes("chat_template")) return [];
  const parsed = orNothing(() => JSON.parse(text));
  if (!parsed) return [text];
  // One template, a list of `{ name, template }`, or templates by name.
  const stated = parsed.chat_template ?? [];
  const entries: { template?: string }[] = typeof stated === "string" ? [{ template: stated }] : Object.values(stated);
  return entries.map((entry) => `${entry?.template ?? entry}`);
}
