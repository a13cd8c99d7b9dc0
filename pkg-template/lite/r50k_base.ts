import { parts } from "vocabulary:r50k_base";
import { type LiteTokenizer, lite } from "./tokenizer.ts";

export type { LiteTokenizer };

/** OpenAI's encoding for GPT-2 and GPT-3. */
const r50k_base: LiteTokenizer = lite(parts);
export default r50k_base;
