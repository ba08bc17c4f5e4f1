export const PIECE_LENGTH = 2 ** 16;

/** A text as it is stored, before it is encrypted. */
export interface Pieces {
  /** The text's length, and its size in UTF-8. */
  readonly length: number;
  readonly bytes: number;
  /** Each is JSON, since it may end in half of a surrogate pair, which UTF-8 can't hold. */
  readonly pieces: Uint8Array<ArrayBuffer>[];
}

const utf8 = new TextEncoder();

export function toPieces(text: string): Pieces {
  const pieces = Array.from({ length: Math.ceil(text.length / PIECE_LENGTH) }, (_, at) =>
    utf8.encode(JSON.stringify(text.slice(at * PIECE_LENGTH, (at + 1) * PIECE_LENGTH))),
  );
  return { length: text.length, bytes: Buffer.byteLength(text), pieces };
}

export function fromPieces(pieces: readonly Uint8Array[]): string {
  return pieces.map((piece) => JSON.parse(new TextDecoder().decode(piece)) as string).join('');
}
