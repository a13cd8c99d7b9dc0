import { parts } from "vocabulary:p50k_edit";
import { type LiteTokenizer, lite } from "./tokenizer.ts";

export type { LiteTokenizer };

/** OpenAI's encoding for the edit models: p50k_base with fill-in-the-middle tokens. */
const p50k_edit: LiteTokenizer = lite(parts);
export default p50k_edit;
