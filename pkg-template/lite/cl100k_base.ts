import { parts } from "vocabulary:cl100k_base";
import { type LiteTokenizer, lite } from "./tokenizer.ts";

export type { LiteTokenizer };

/** OpenAI's encoding for GPT-4, GPT-3.5 and the text-embedding models. */
const cl100k_base: LiteTokenizer = lite(parts);
export default cl100k_base;
