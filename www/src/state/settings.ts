// Everything that the user can set, and so everything that a share link holds.

import { batch, type Signal, signal } from "@preact/signals";
import * as v from "valibot";
import { HUB_ID } from "../catalog.ts";
import { SAMPLES } from "../samples.ts";

export const MAX_COMPARED = 4;
export const MAX_ROW_LENGTH = 4096;
export const MAX_VOCAB_SIZE = 262_144;
export const ROLES = ["system", "user", "assistant"] as const;

const integer = (min: number, max: number) => v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));

const Schema = v.object({
  view: v.picklist(["tokens", "inside", "compare", "batch", "chat", "train"]),
  /** The first is the one in use; Compare shows them all. */
  tokenizers: v.pipe(v.array(v.pipe(v.string(), v.regex(HUB_ID))), v.minLength(1), v.maxLength(MAX_COMPARED)),
  whitespace: v.boolean(),
  special: v.boolean(),
  /** The index of the selected token. */
  token: integer(0, 2 ** 32),
  batch: v.object({
    padding: v.picklist(["none", "longest", "max_length"]),
    paddingSide: v.picklist(["left", "right"]),
    truncation: v.picklist(["none", "left", "right", "windows"]),
    length: integer(1, MAX_ROW_LENGTH),
    stride: integer(0, MAX_ROW_LENGTH),
    pack: v.boolean(),
  }),
  chat: v.object({
    messages: v.array(v.object({ role: v.picklist(ROLES), content: v.string() })),
    addGenerationPrompt: v.boolean(),
  }),
  train: v.object({
    model: v.picklist(["byte-bpe", "bpe", "unigram", "wordpiece", "word", "char"]),
    vocabSize: integer(1, MAX_VOCAB_SIZE),
  }),
  text: v.string(),
});

export type Settings = v.InferOutput<typeof Schema>;
export type BatchSettings = Settings["batch"];
export type ChatSettings = Settings["chat"];
export type TrainSettings = Settings["train"];

export const DEFAULTS: Settings = {
  view: "tokens",
  tokenizers: ["o200k_base", "r50k_base"],
  whitespace: false,
  special: true,
  token: 0,
  batch: { padding: "longest", paddingSide: "right", truncation: "right", length: 16, stride: 4, pack: false },
  chat: {
    messages: [
      { role: "system", content: "You are a patient teacher. Answer in one sentence." },
      { role: "user", content: "Why can't you count the letters in strawberry?" },
      { role: "assistant", content: "I never see letters, only tokens." },
      { role: "user", content: "Then what do you see right now?" },
    ],
    addGenerationPrompt: true,
  },
  train: { model: "byte-bpe", vocabSize: 600 },
  text: SAMPLES.Tour,
};

const NAMES = Object.keys(DEFAULTS) as (keyof Settings)[];

export const settings = Object.fromEntries(NAMES.map((name) => [name, signal(DEFAULTS[name])])) as {
  [Name in keyof Settings]: Signal<Settings[Name]>;
};

/** Changes some fields of a setting that is an object. */
export function update<T>(setting: Signal<T>, changes: Partial<T>): void {
  setting.value = { ...setting.value, ...changes };
}

/** The settings that differ from the defaults, as a URL's fragment: strings as they are, the rest as JSON. */
export function toFragment(overrides: Partial<Settings>): string {
  const write = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
  const fields = new URLSearchParams();
  for (const name of NAMES) {
    const field = write(overrides[name] ?? settings[name].value);
    if (field !== write(DEFAULTS[name])) fields.set(name, field);
  }
  return `#${fields}`;
}

/** Takes the settings from a fragment, and returns the names of those that were damaged. */
export function fromFragment(fragment: string): string[] {
  const fields = new URLSearchParams(fragment.slice(1));
  const damaged: string[] = [];
  batch(() => {
    for (const name of NAMES) {
      const schema = Schema.entries[name];
      const fieldSchema = typeof DEFAULTS[name] === "string" ? schema : v.pipe(v.string(), v.parseJson(), schema);
      const { success, output } = v.safeParse(fieldSchema, fields.get(name));
      if (fields.has(name) && !success) damaged.push(name);
      (settings[name] as Signal).value = success ? output : DEFAULTS[name];
    }
  });
  return damaged;
}
