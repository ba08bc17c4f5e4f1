import { randomUUID } from 'node:crypto';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { encodingOf } from '@sluice/protocol';
import { fileError } from '../files/file-fault.ts';

export const OPERATOR_TOKEN_FILE = 'operator-token';

export async function readIfPresent(path: string): Promise<string | undefined> {
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return undefined;
    throw fileError(error, path, 'use');
  });
  return bytes && new TextDecoder(encodingOf(bytes)).decode(bytes).trim();
}

/** Reads a secret's file, after making it if it is missing. The file is written atomically, and only its owner can read it. */
export async function keepSecret(path: string, make: () => string): Promise<string> {
  const kept = await readIfPresent(path);
  if (kept !== undefined) return kept;

  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${randomUUID()}`;
  await writeFile(draft, `${make()}\n`, { mode: 0o600, flush: true });
  // Unlike a rename, a link fails if another process was first, so that process's secret is kept.
  await link(draft, path).catch((error: NodeJS.ErrnoException) => error.code === 'EEXIST' || Promise.reject(error));
  await rm(draft);
  return (await readIfPresent(path))!;
}
