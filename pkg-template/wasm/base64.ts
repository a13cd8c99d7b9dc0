/** Decodes data that the build inlined, in pieces of which none is longer than the first. */
export function fromBase64(pieces: readonly string[]): Uint8Array<ArrayBuffer> {
  const bytes = Buffer.alloc(pieces.length * Buffer.byteLength(pieces[0], "base64"));
  const length = pieces.reduce((at, piece) => at + bytes.write(piece, at, "base64"), 0);
  return bytes.subarray(0, length);
}
