import { parts } from "vocabulary:o200k_harmony";
import type { Tokenizer } from "../tokenizer.ts";
import { bundled } from "./bundled.ts";

/** OpenAI's encoding for gpt-oss: o200k_base with the special tokens of its chat format. */
const o200k_harmony: Tokenizer = bundled(parts);
export default o200k_harmony;
