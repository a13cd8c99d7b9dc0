// The tab's history. Each entry names a view and a piece of work, whose settings are in the tab's storage.
// A change of view goes on with the same work. A link starts a new one, so Back returns to what it replaced.

import { batch, effect } from "@preact/signals";
import { readSettings, type Settings } from "../schema.ts";
import { readLink } from "./link.ts";
import { allSettings, setAll, settings } from "./settings.ts";
import { keep, recall } from "./storage.ts";

interface Entry {
  work: string;
  view: Settings["view"];
}

let work: string | undefined;
let isArriving = false;

/** The address of a view. It holds none of the user's text, which stays out of the browser's history. */
export const addressOf = (view: string) => `#view=${view}`;

export function followHistory(): void {
  addEventListener("popstate", arrive);
  arrive();
  let isFirst = true;
  effect(() => {
    keep(work as string, allSettings());
    if (!isFirst && !isArriving) dropLink();
    isFirst = false;
  });
}

function arrive(): void {
  const isNew = !history.state;
  const entry: Entry = history.state ?? entryFor(new URLSearchParams(location.hash.slice(1)));
  history.replaceState(entry, "");
  isArriving = true;
  batch(() => {
    if (entry.work !== work) setAll(readSettings(recall(entry.work) ?? {}).read);
    work = entry.work;
    settings.view.value = entry.view;
  });
  isArriving = false;
  keep("latest work", work);
  if (!isNew) dropLink();
}

/** A link stays in the address bar only for as long as it is true. */
function dropLink(): void {
  const address = addressOf(settings.view.peek());
  if (location.hash && location.hash !== address) history.replaceState(history.state, "", address);
}

function entryFor(fields: URLSearchParams): Entry {
  const read = readLink(fields);
  const latest = work ?? recall<string>("latest work");
  const namesOnlyView = [...fields.keys()].every((name) => name === "view");
  if (latest && namesOnlyView) return { work: latest, view: read.view };
  const fresh = `work ${Date.now()}`;
  keep(fresh, read);
  return { work: fresh, view: read.view };
}
