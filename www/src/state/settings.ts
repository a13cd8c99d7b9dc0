// A signal for each setting.

import { batch, type Signal, signal } from "@preact/signals";
import { DEFAULTS, NAMES, type Settings } from "../schema.ts";

export const settings = Object.fromEntries(NAMES.map((name) => [name, signal(DEFAULTS[name])])) as {
  [Name in keyof Settings]: Signal<Settings[Name]>;
};

export function allSettings(): Settings {
  return Object.fromEntries(NAMES.map((name) => [name, settings[name].value])) as Settings;
}

export function setAll(values: Settings): void {
  batch(() => {
    for (const name of NAMES) (settings[name] as Signal).value = values[name];
  });
}

/** Changes some fields of a setting that is an object. */
export function update<T>(setting: Signal<T>, changes: Partial<T>): void {
  setting.value = { ...setting.value, ...changes };
}

/** The props that tie a control to one field of a setting. */
export function bind<T, Name extends keyof T>(setting: Signal<T>, name: Name) {
  return {
    value: setting.value[name],
    onChange: (value: T[Name]) => (setting.value = { ...setting.value, [name]: value }),
  };
}
