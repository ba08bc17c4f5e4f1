/**
 * The encoding of a file as editors save it: UTF-8 or UTF-16, with a byte-order mark or, if it begins in ASCII, without.
 * The Encoding Standard's `decode` would miss UTF-16 that has no mark, and can neither stream nor refuse bad bytes.
 */
export function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || (first === 0 && second !== 0) ? 'utf-16be' : 'utf-8';
}

/** @throws TypeError if the file is not valid in its encoding. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
}
