import { parts } from "vocabulary:p50k_base";
import { type LiteTokenizer, lite } from "./tokenizer.ts";

export type { LiteTokenizer };

/** OpenAI's encoding for Codex, text-davinci-002 and text-davinci-003. */
const p50k_base: LiteTokenizer = lite(parts);
export default p50k_base;
