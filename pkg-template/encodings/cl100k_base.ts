import { parts } from "vocabulary:cl100k_base";
import type { Tokenizer } from "../tokenizer.ts";
import { bundled } from "./bundled.ts";

/** OpenAI's encoding for GPT-4, GPT-3.5 and the text-embedding models. */
const cl100k_base: Tokenizer = bundled(parts);
export default cl100k_base;
