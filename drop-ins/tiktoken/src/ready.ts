// The original's `init` entries refuse all calls until `init` has run, or an entry that needs none is imported.

let isReady = false;

export function setReady(): void {
  isReady = true;
}

export function checkReady(): void {
  if (!isReady) throw new Error("tiktoken: WASM binary has not been propery initialized.");
}

/** subword brings its own WebAssembly, so the callback that would instantiate the original's is not called. */
export async function init(
  _callback: (
    imports: WebAssembly.Imports,
  ) => Promise<WebAssembly.Instance | WebAssembly.WebAssemblyInstantiatedSource>,
): Promise<void> {
  setReady();
}
