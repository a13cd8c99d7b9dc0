// `tiktoken/lite`

import { setReady } from "./ready.ts";

export { Tiktoken } from "./tiktoken.ts";

setReady();
