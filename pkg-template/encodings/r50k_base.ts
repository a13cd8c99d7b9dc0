import { parts } from "vocabulary:r50k_base";
import type { Tokenizer } from "../tokenizer.ts";
import { bundled } from "./bundled.ts";

/** OpenAI's encoding for GPT-2 and GPT-3. */
const r50k_base: Tokenizer = bundled(parts);
export default r50k_base;
