import { createReadStream } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { Part } from '@sluice/audit';
import { linesOf, readText } from '../files/read-text.ts';

const MAX_LINE_LENGTH = 2 ** 24;
const OBJECT_ENDING = '.ndjson.gz';

export function readLines(file: string): AsyncIterable<string> {
  return linesOf(file.endsWith('.gz') ? readCompressed(file) : readText(file), (length) => {
    if (length > MAX_LINE_LENGTH) throw new Error(`${file} has a line of over 16 MB.`);
  });
}

/** Finds the objects in a copy of an S3 sink's folder. Their names sort by first record, which their dates need not. */
export async function readParts(folder: string): Promise<Part[]> {
  const files = (await readdir(folder, { recursive: true })).filter((file) => file.endsWith(OBJECT_ENDING));
  if (files.length === 0)
    throw new Error(`${folder} has no *${OBJECT_ENDING} files, as an S3 sink writes in the native format.`);
  return files
    .map((file) => ({ file, name: basename(file), lines: readLines(join(folder, file)) }))
    .toSorted((a, b) => (a.name < b.name ? -1 : 1));
}

async function* readCompressed(file: string): AsyncGenerator<string> {
  try {
    // A failure of either stream ends the iteration, so the callback has nothing to do.
    yield* pipeline(createReadStream(file), createGunzip(), () => {}).setEncoding('utf8');
  } catch (error) {
    throw new Error(`Cannot read ${file}`, { cause: error });
  }
}
