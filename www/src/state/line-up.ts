// The line-up: the tokenizers that the views use. The first is the one in use, and Compare shows them all.

import { effect, signal, untracked } from "@preact/signals";
import { DEFAULTS, MAX_COMPARED } from "../schema.ts";
import type { Source } from "../worker/library.ts";
import { notice } from "./notice.ts";
import { settings } from "./settings.ts";
import { cancel, open, unusedName } from "./tokenizers.ts";

/** Where a choice goes: the name of the tokenizer that it replaces, as places shift during a download, or {@link NEW}. */
export type Slot = string;
export const NEW: Slot = "";

/** The slot that the picker is open for, if it is open. */
export const picking = signal<Slot>();

/** The slot of each choice that is still opening. */
const pending = new Map<string, { slot: Slot }>();

/** Opens a tokenizer, and only then puts it in its slot, so a failure changes nothing. */
export async function choose(source: Source, slot: Slot = settings.tokenizers.value[0]): Promise<boolean> {
  const { name } = source;
  for (const [other, choice] of pending) {
    if (other !== name && slot !== NEW && choice.slot === slot) cancel(other);
  }
  const choice = { slot };
  const place = settings.tokenizers.value.indexOf(slot);
  pending.set(name, choice);
  notice.value = undefined;
  const isOpen = await open(source);
  if (pending.get(name) !== choice) return false;
  pending.delete(name);
  if (isOpen) seat(name, slot, place < 0 ? MAX_COMPARED : place);
  return isOpen;
}

/** Files from a folder have their paths as their names. */
export function chooseFiles(files: File[], slot?: Slot): Promise<boolean> {
  return choose({ name: unusedName(titleFor(files)), files }, slot);
}

export function remove(name: string): void {
  const others = settings.tokenizers.value.filter((other) => other !== name);
  settings.tokenizers.value = others.length > 0 ? others : DEFAULTS.tokenizers.slice(0, 1);
}

/** Opens what the defaults or a link name, when a view first needs it. */
export function openOnDemand(): void {
  effect(() => {
    const needed = settings.tokenizers.value.slice(0, settings.view.value === "compare" ? undefined : 1);
    for (const name of needed) {
      void untracked(() => open({ name })).then((isOpen) => {
        if (!isOpen && name !== DEFAULTS.tokenizers[0] && settings.tokenizers.value.includes(name)) remove(name);
      });
    }
  });
}

/** `place` is where the slot was, in case its tokenizer has been removed since. */
function seat(name: string, slot: Slot, place: number): void {
  const names = settings.tokenizers.value;
  if (names.includes(slot)) {
    settings.tokenizers.value = names.map((other) => (other === slot ? name : other === name ? slot : other));
  } else if (!names.includes(name)) {
    if (names.length < MAX_COMPARED) settings.tokenizers.value = names.toSpliced(place, 0, name);
    else notice.value = { title: `No room for ${name}`, detail: `Compare takes ${MAX_COMPARED}. Remove one first.` };
  }
}

/** A folder's name, or that of the largest file, which is the vocabulary. */
function titleFor(files: File[]): string {
  const [{ name }, ...others] = files.toSorted((a, b) => b.size - a.size);
  if (name.includes("/")) return name.split("/")[0];
  return others.length > 0 ? `${name} and ${others.length} more` : name;
}
