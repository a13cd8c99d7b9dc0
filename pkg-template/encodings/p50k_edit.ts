import { parts } from "vocabulary:p50k_edit";
import type { Tokenizer } from "../tokenizer.ts";
import { bundled } from "./bundled.ts";

/** OpenAI's encoding for the edit models: p50k_base with fill-in-the-middle tokens. */
const p50k_edit: Tokenizer = bundled(parts);
export default p50k_edit;
