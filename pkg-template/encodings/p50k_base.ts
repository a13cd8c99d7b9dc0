import { parts } from "vocabulary:p50k_base";
import type { Tokenizer } from "../tokenizer.ts";
import { bundled } from "./bundled.ts";

/** OpenAI's encoding for Codex, text-davinci-002 and text-davinci-003. */
const p50k_base: Tokenizer = bundled(parts);
export default p50k_base;
