import { parts } from "vocabulary:o200k_harmony";
import { type LiteTokenizer, lite } from "./tokenizer.ts";

export type { LiteTokenizer };

/** OpenAI's encoding for gpt-oss: o200k_base with the special tokens of its chat format. */
const o200k_harmony: LiteTokenizer = lite(parts);
export default o200k_harmony;
