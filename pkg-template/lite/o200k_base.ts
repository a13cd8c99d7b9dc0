import { parts } from "vocabulary:o200k_base";
import { type LiteTokenizer, lite } from "./tokenizer.ts";

export type { LiteTokenizer };

/** OpenAI's encoding for GPT-4o, GPT-4.1, GPT-5 and the o series. */
const o200k_base: LiteTokenizer = lite(parts);
export default o200k_base;
