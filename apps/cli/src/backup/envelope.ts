import { createHash } from 'node:crypto';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { altered, BackupError, cut, foreign } from './backup-error.ts';

// Under its encryption, a backup is a line with its format, gzipped sections, and a line with the SHA-256 of all that is before it.
const FORMAT = 1;
const HEADER = Buffer.from(`sluice-backup ${FORMAT}\n`);
const ANY_HEADER = /^sluice-backup (\d+)\n/;
const TRAILER = /^\nsha256 ([\da-f]{64})\n$/;
const trailerOf = (checksum: string) => Buffer.from(`\nsha256 ${checksum}\n`);
const TRAILER_BYTES = trailerOf('0'.repeat(64)).length;

export async function* wrapInEnvelope(gzipped: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const checksum = createHash('sha256').update(HEADER);
  yield HEADER;
  for await (const chunk of gzipped) {
    checksum.update(chunk);
    yield chunk;
  }
  yield trailerOf(checksum.digest('hex'));
}

/** Checks the whole content, and only then reads it again for its sections. */
export async function openEnvelope(
  read: () => AsyncIterable<Uint8Array>,
  name: string,
  signal: AbortSignal,
): Promise<Readable> {
  const checksum = createHash('sha256');
  let bodyBytes = 0;
  let held = Buffer.alloc(0);
  for await (const chunk of read()) {
    signal.throwIfAborted();
    held = Buffer.concat([held, chunk]);
    if (bodyBytes === 0) requireFormat(held, name);
    const body = held.subarray(0, -TRAILER_BYTES);
    checksum.update(body);
    bodyBytes += body.length;
    held = held.subarray(body.length);
  }
  if (held.length === 0) throw foreign(name);
  const expected = bodyBytes > HEADER.length && TRAILER.exec(held.toString('latin1'))?.[1];
  if (!expected) throw cut(name);
  if (checksum.digest('hex') !== expected) throw altered(name);

  // An error of the pipeline reaches whoever reads the returned stream.
  return pipeline(slice(read(), HEADER.length, bodyBytes), createGunzip(), () => {});
}

function requireFormat(start: Buffer, name: string): void {
  const format = Number(ANY_HEADER.exec(start.toString('latin1', 0, TRAILER_BYTES))?.[1]);
  if (format > FORMAT)
    throw new BackupError('backup.newer', `${name} has format ${format}, from a newer Sluice. Upgrade this one.`);
  if (format !== FORMAT) throw foreign(name);
}

async function* slice(chunks: AsyncIterable<Uint8Array>, from: number, to: number): AsyncGenerator<Uint8Array> {
  let at = 0;
  for await (const chunk of chunks) {
    yield chunk.subarray(Math.max(0, from - at), Math.max(0, to - at));
    at += chunk.length;
  }
}
