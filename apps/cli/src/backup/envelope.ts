import { createHash } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { BackupError } from './backup-error.ts';

// A backup is a line with its format, gzipped sections, and a line with the SHA-256 of all that is before it.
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

/** Checks the whole file, and only then returns its sections. */
export async function openEnvelope(file: FileHandle, name: string, signal: AbortSignal): Promise<Readable> {
  const stats = await file.stat();
  const start = stats.isFile() ? await textAt(file, 0) : '';
  const format = Number(ANY_HEADER.exec(start)?.[1]);
  if (format > FORMAT)
    throw new BackupError('backup.newer', `${name} has format ${format}, from a newer Sluice. Upgrade this one.`);
  if (format !== FORMAT) throw new BackupError('backup.foreign', `${name} is not a file that sluice backup wrote.`);

  const trailerAt = stats.size - TRAILER_BYTES;
  const expected = trailerAt > HEADER.length && TRAILER.exec(await textAt(file, trailerAt))?.[1];
  if (!expected)
    throw new BackupError('backup.cut', `${name} does not end as a backup does: it was cut short. Copy it again.`);

  const bytesFrom = (from: number) => file.createReadStream({ start: from, end: trailerAt - 1, autoClose: false });
  const checksum = createHash('sha256');
  for await (const chunk of bytesFrom(0)) {
    signal.throwIfAborted();
    checksum.update(chunk as Buffer);
  }
  if (checksum.digest('hex') !== expected)
    throw new BackupError('backup.altered', `${name} does not match its checksum: it was altered. Use another copy.`);

  // Whoever reads the result meets any error.
  return pipeline(bytesFrom(HEADER.length), createGunzip(), () => {});
}

async function textAt(file: FileHandle, position: number): Promise<string> {
  const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(TRAILER_BYTES), position });
  return buffer.toString('latin1', 0, bytesRead);
}
