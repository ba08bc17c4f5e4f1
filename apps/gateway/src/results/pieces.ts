import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

export const PIECE_LENGTH = 2 ** 16;

/** A text as it is stored, before it is encrypted. */
export interface Pieces {
  /** The text's length, and its size in UTF-8. */
  readonly length: number;
  readonly bytes: number;
  /** Each is JSON, since it may end in half of a surrogate pair, which UTF-8 can't hold. */
  readonly pieces: Uint8Array<ArrayBuffer>[];
}

/** The first byte of a compressed piece. Any other begins with a quote. */
const COMPRESSED = 1;
const FASTEST = { params: { [constants.BROTLI_PARAM_QUALITY]: 0 } };

export function toPieces(text: string): Pieces {
  return split(text, (json) => new TextEncoder().encode(json));
}

/** For a large text, off the gateway's thread. Every tenant's commits wait for the disk that it is written to. */
export function toCompressedPieces(text: string): Pieces {
  return split(
    text,
    (json) => new Uint8Array(Buffer.concat([Buffer.of(COMPRESSED), brotliCompressSync(json, FASTEST)])),
  );
}

export function fromPieces(pieces: readonly Uint8Array[]): string {
  const jsonOf = (piece: Uint8Array) => (piece[0] === COMPRESSED ? brotliDecompressSync(piece.subarray(1)) : piece);
  return pieces.map((piece) => JSON.parse(new TextDecoder().decode(jsonOf(piece))) as string).join('');
}

function split(text: string, encode: (json: string) => Uint8Array<ArrayBuffer>): Pieces {
  const pieces = Array.from({ length: Math.ceil(text.length / PIECE_LENGTH) }, (_, at) =>
    encode(JSON.stringify(text.slice(at * PIECE_LENGTH, (at + 1) * PIECE_LENGTH))),
  );
  return { length: text.length, bytes: Buffer.byteLength(text), pieces };
}
