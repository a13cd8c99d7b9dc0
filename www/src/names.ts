// What a tokenizer's name says about where it comes from.

/** A Hub id, or the path of a page below it. It is never a URL, so a link cannot send the page to another host. */
const ON_HUB = /^(\w[\w.-]*(?:\/\w[\w.-]*)?)(?:\/(tree|blob|resolve)\/(\w[\w.-]*)((?:\/\w[\w.-]*)*))?$/;

export interface HubPlace {
  id: string;
  revision?: string;
  subfolder?: string;
  file?: string;
}

/** Reads an id, or an address as the browser shows it on any of a model's pages. */
export function hubPlaceOf(address: string): HubPlace | undefined {
  const bare = address.replace(/^(https?:\/\/)?(www\.)?(huggingface|hf)\.co\//i, "").replace(/\/?([?#].*)?$/, "");
  const [, id, page, revision, path = ""] = bare.match(ON_HUB) ?? [];
  if (!id) return undefined;
  const place = { id, revision: revision === "main" ? undefined : revision };
  if (path.endsWith(".gguf")) return { ...place, file: path.slice(1) };
  // Any other file needs the settings that lie beside it.
  return { ...place, subfolder: path.slice(1, page === "tree" ? undefined : path.lastIndexOf("/")) || undefined };
}

/** The shortest name that {@link hubPlaceOf} reads as this place. */
export function nameOf({ id, revision, subfolder, file }: HubPlace): string {
  if (!(revision || subfolder || file)) return id;
  return [id, file ? "blob" : "tree", revision ?? "main", file ?? subfolder].filter(Boolean).join("/");
}

/** Marks a dropped or trained tokenizer. No Hub id has a space, so its name is never sent there. */
const LOCAL = " (local)";

export const localName = (title: string) => title + LOCAL;
export const titleOf = (name: string) => name.replace(LOCAL, "");
export const isLocal = (name: string) => name.endsWith(LOCAL);
