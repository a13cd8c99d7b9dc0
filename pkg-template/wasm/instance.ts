import { TokenizerError } from "../errors.ts";

/** What wasm-bindgen's glue offers besides a crate's own exports. */
interface Glue {
  initSync(options: { module: WebAssembly.Module }): {
    memory: WebAssembly.Memory;
    __stack_pointer?: WebAssembly.Global;
  };
}

/** A running wasm module. */
export type Instance<Exports> = Exports & {
  memory: WebAssembly.Memory;
  module: WebAssembly.Module;
  /** A trap leaves the stack pointer where it was. This puts it back, if the module exports it. */
  resetStack(): void;
};

/**
 * Defers compiling a module until it is needed, so that importing the package does no work and needs no `await`.
 * A worker's first call passes the module that its parent compiled.
 */
export function onFirstUse<Exports extends Glue>(glue: Exports, compile: () => WebAssembly.Module) {
  let instance: Instance<Exports> | undefined;
  return (compiled?: WebAssembly.Module): Instance<Exports> => {
    instance ??= instantiate(glue, compiled ? () => compiled : compile);
    return instance;
  };
}

function instantiate<Exports extends Glue>(glue: Exports, compile: () => WebAssembly.Module): Instance<Exports> {
  try {
    const module = compile();
    const { memory, __stack_pointer: pointer } = glue.initSync({ module });
    const top = pointer?.value;
    const resetStack = () => {
      if (pointer) pointer.value = top;
    };
    return { ...glue, module, memory, resetStack };
  } catch (cause) {
    throw new TokenizerError(
      "WASM_UNAVAILABLE",
      "cannot start WebAssembly. If this page has a Content Security Policy, add 'wasm-unsafe-eval' to its " +
        `script-src; otherwise use a runtime with WebAssembly SIMD. (${cause})`,
      { cause },
    );
  }
}
