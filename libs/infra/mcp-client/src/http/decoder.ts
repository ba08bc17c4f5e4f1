import { Duplex, pipeline } from 'node:stream';
import zlib from 'node:zlib';
import { UpstreamFailure } from '../model/upstream-failure.ts';

const { Z_SYNC_FLUSH, BROTLI_OPERATION_FLUSH } = zlib.constants;
const { createZstdDecompress } = zlib as { createZstdDecompress?: () => Duplex };
const MAX_CODINGS = 2;

// A stream may end anywhere, and a proxy may label an empty body, so no decoder insists on its format's last block.
const unzip = () => zlib.createUnzip({ finishFlush: Z_SYNC_FLUSH });
const DECODERS = new Map<string, (() => Duplex) | undefined>([
  ['gzip', unzip],
  ['x-gzip', unzip],
  ['deflate', unzip],
  ['br', () => zlib.createBrotliDecompress({ finishFlush: BROTLI_OPERATION_FLUSH })],
  ['zstd', createZstdDecompress],
]);

/** Undoes a `Content-Encoding`. Undefined if that names no compression, as `identity` or a misplaced `utf-8` does. */
export function decoderFor(contentEncoding: string | readonly string[]): Duplex | undefined {
  const names = String(contentEncoding).toLowerCase().split(',');
  const codings = names.map((name) => name.trim()).filter((name) => DECODERS.has(name));
  if (codings.length > MAX_CODINGS || !codings.every((name) => DECODERS.get(name))) {
    const message = `The answer is compressed with ${codings.join(', ')}. Sluice reads up to ${MAX_CODINGS} layers, and zstd from Node 22.15.`;
    throw new UpstreamFailure('malformed', message, true);
  }
  const [outer, inner] = codings.toReversed().map((name) => DECODERS.get(name)!());
  return outer && inner ? Duplex.from({ writable: outer, readable: pipeline(outer, inner, () => {}) }) : outer;
}
