import { check } from "./check.js";
import { load } from "./loading.js";

export const checkAll = async () => ({ ...check(), loaded: await load() });
