// Which tokenizers are open, and which are on their way.

import { computed, type Signal, signal } from "@preact/signals";
import { proxy } from "comlink";
import { messageOf } from "../format.ts";
import { localName } from "../names.ts";
import type { Source, Summary } from "../worker/library.ts";
import { engine } from "./engine.ts";
import { notice } from "./notice.ts";
import { settings } from "./settings.ts";
import { keep, recall } from "./storage.ts";

export const opened = signal(new Map<string, Summary>());
export const loading = signal(new Map<string, { loaded: number; total?: number }>());

/** The tokenizer in use, once it is open. */
export const current = computed(() => opened.value.get(settings.tokenizers.value[0]));

const attempts = new Map<string, Promise<boolean>>();

/** The dropped and trained tokenizers that were in use before a reload, each as a `data:` URL. */
const kept = new Map(recall<[string, string][]>("local tokenizers"));

/** Whether the tokenizer is now open. A failure is shown to the user, unless they cancelled. */
export function open({ name, files, saved = kept.get(name) }: Source): Promise<boolean> {
  if (opened.value.has(name)) return Promise.resolve(true);
  const begun = attempts.get(name);
  if (begun) return begun;

  const isWanted = () => attempts.get(name) === attempt;
  const onProgress = (loaded: number, total?: number) => {
    if (isWanted()) put(loading, name, { loaded, total });
  };
  const attempt: Promise<boolean> = engine
    .open({ name, files, saved }, proxy(onProgress))
    .then(
      (summary) => isWanted() && put(opened, name, summary),
      (error) => {
        if (isWanted()) notice.value = { title: `Could not open ${name}`, detail: messageOf(error) };
      },
    )
    .then(() => {
      if (!isWanted()) return false;
      forget(name);
      return opened.value.has(name);
    });
  attempts.set(name, attempt);
  put(loading, name, { loaded: 0 });
  return attempt;
}

export function cancel(name: string): void {
  forget(name);
  void engine.cancel(name);
}

/** A name for a dropped or trained tokenizer that no other has. */
export function unusedName(title: string): string {
  const isTaken = (name: string) => [opened.value, attempts, kept].some((names) => names.has(name));
  let name = localName(title);
  for (let copy = 2; isTaken(name); copy++) name = localName(`${title} ${copy}`);
  return name;
}

/** Keeps those of `names` that only this tab has, so that they open after a reload. */
export function keepLocal(names: string[]): void {
  const entries = [...new Set(names)].map((name) => [name, opened.value.get(name)?.saved ?? kept.get(name)]);
  keep(
    "local tokenizers",
    entries.filter(([, saved]) => saved),
  );
}

function forget(name: string): void {
  attempts.delete(name);
  put(loading, name, undefined);
}

function put<T>(map: Signal<Map<string, T>>, key: string, value: T | undefined): void {
  const copy = new Map(map.value);
  if (value === undefined) copy.delete(key);
  else copy.set(key, value);
  map.value = copy;
}
