import compile from "../generated/unpack_bg.wasm";

const PAGE = 1 << 16;

/** The exports of bindings/unpack. */
interface Unpacker {
  memory: WebAssembly.Memory;
  unpack(start: number, packed: number, size: number): number;
}

/** The `size` bytes of a module that the build compressed. The platform's own decompression is not synchronous. */
export function unpack(packed: Uint8Array, size: number): Uint8Array<ArrayBuffer> {
  const { memory, unpack } = new WebAssembly.Instance(compile()).exports as unknown as Unpacker;
  const start = memory.grow(Math.ceil((packed.length + size) / PAGE)) * PAGE;
  new Uint8Array(memory.buffer).set(packed, start);
  if (!unpack(start, packed.length, size)) throw new Error("the inlined wasm is damaged");
  return new Uint8Array(memory.buffer, start + packed.length, size);
}
