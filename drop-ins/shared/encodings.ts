// Every encoding by name. Only the entries that have them all in the originals import this.

/// <reference path="./ranks.d.ts" />

import cl100k_base from "ranks:cl100k_base";
import gpt2 from "ranks:gpt2";
import o200k_base from "ranks:o200k_base";
import p50k_base from "ranks:p50k_base";
import p50k_edit from "ranks:p50k_edit";
import r50k_base from "ranks:r50k_base";
import type { TiktokenBPE } from "./open.ts";

const ENCODINGS = new Map(Object.entries({ gpt2, r50k_base, p50k_base, p50k_edit, cl100k_base, o200k_base }));

export const ranksOf = (name: string): TiktokenBPE | undefined => ENCODINGS.get(name);
