/** The string of these UTF-16 units. Node's `TextDecoder` goes through ICU for them, and is several times slower. */
export function fromUtf16(units: Uint16Array): string {
  return Buffer.from(units.buffer, units.byteOffset, units.byteLength).toString("utf16le");
}
