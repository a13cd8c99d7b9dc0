// The modules that scripts/build/bundle.js provides.

declare module "*.wasm" {
  /** Compiles the inlined bytes or, on an edge runtime, returns the module that the platform compiled. */
  export default function compile(): WebAssembly.Module;
}

declare module "*?script" {
  /** The module and all that it imports, but no wasm, as the text of a classic script for a worker. */
  const script: string;
  export default script;
}

declare module "vocabulary:*" {
  /** A bundled encoding, as bindings/engine/src/bundled.rs reads it. */
  export const parts: readonly string[];
}
