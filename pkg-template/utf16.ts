let decoder: TextDecoder | undefined;

/** The string of these UTF-16 units, with any BOM kept. */
export function fromUtf16(units: Uint16Array): string {
  decoder ??= new TextDecoder("utf-16le", { ignoreBOM: true });
  return decoder.decode(units);
}
