import { parts } from "vocabulary:o200k_base";
import type { Tokenizer } from "../tokenizer.ts";
import { bundled } from "./bundled.ts";

/** OpenAI's encoding for GPT-4o, GPT-4.1, GPT-5 and the o series. */
const o200k_base: Tokenizer = bundled(parts);
export default o200k_base;
