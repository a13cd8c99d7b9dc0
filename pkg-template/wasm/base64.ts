/** Decodes data that the build inlined, in pieces of which none is longer than the first. */
export function fromBase64(pieces: readonly string[]): Uint8Array<ArrayBuffer> {
  const binary = atob(pieces.join(""));
  const bytes = new Uint8Array(binary.length);
  // `Uint8Array.from` with a callback is ten times slower.
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}
