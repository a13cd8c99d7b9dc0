// Which tokenizers are open, which are on their way, and which the views use.

import { computed, effect, type Signal, signal, untracked } from "@preact/signals";
import { proxy } from "comlink";
import { messageOf } from "../format.ts";
import type { Source, Summary } from "../worker/library.ts";
import { engine } from "./engine.ts";
import { notice } from "./notice.ts";
import { DEFAULTS, settings } from "./settings.ts";

export const opened = signal(new Map<string, Summary>());
export const loading = signal(new Map<string, { loaded: number; total?: number }>());

/** The tokenizer in use, once it is open. */
export const current = computed(() => opened.value.get(settings.tokenizers.value[0]));

let newestChoice: Source | undefined;

/** Opens a tokenizer, and only then puts it at `place` in the line-up, so a failure changes nothing. */
export async function choose(source: Source, place = 0): Promise<void> {
  if (newestChoice?.name === source.name && loading.value.has(source.name)) return;
  if (newestChoice) cancel(newestChoice.name);
  newestChoice = source;
  notice.value = undefined;
  if (!(await open(source)) || newestChoice !== source) return;

  const names = [...settings.tokenizers.value];
  const formerPlace = names.indexOf(source.name);
  if (formerPlace >= 0) names[formerPlace] = names[place];
  names[place] = source.name;
  settings.tokenizers.value = names.filter(Boolean);
}

/** Chooses a tokenizer made of files, under a name that no other has. */
export function chooseFiles(files: File[], place = 0, title = files[0].name): Promise<void> {
  let name = title;
  for (let copy = 2; opened.value.has(name); copy++) name = `${title} (${copy})`;
  return choose({ name, files }, place);
}

export function remove(name: string): void {
  const others = settings.tokenizers.value.filter((other) => other !== name);
  settings.tokenizers.value = others.length > 0 ? others : DEFAULTS.tokenizers.slice(0, 1);
}

export function cancel(name: string): void {
  put(loading, name, undefined);
  void engine.cancel(name);
}

/** Opens what the defaults or a link name, when a view first needs it. */
export function openOnDemand(): void {
  effect(() => {
    const needed = settings.tokenizers.value.slice(0, settings.view.value === "compare" ? undefined : 1);
    for (const name of needed) {
      if (loading.peek().has(name)) continue;
      void untracked(() => open({ name })).then((isOpen) => {
        if (!isOpen && name !== DEFAULTS.tokenizers[0]) remove(name);
      });
    }
  });
}

/** Whether the tokenizer is now open. A failure is shown to the user, unless they cancelled. */
async function open(source: Source): Promise<boolean> {
  const { name } = source;
  if (opened.value.has(name)) return true;
  put(loading, name, { loaded: 0 });
  try {
    const onProgress = (loaded: number, total?: number) => {
      if (loading.value.has(name)) put(loading, name, { loaded, total });
    };
    put(opened, name, await engine.open(source, proxy(onProgress)));
    return loading.value.has(name);
  } catch (error) {
    if (loading.value.has(name)) notice.value = { title: `Could not open ${name}`, detail: messageOf(error) };
    return false;
  } finally {
    put(loading, name, undefined);
  }
}

function put<T>(map: Signal<Map<string, T>>, key: string, value: T | undefined): void {
  const copy = new Map(map.value);
  if (value === undefined) copy.delete(key);
  else copy.set(key, value);
  map.value = copy;
}
