import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import type { CommandTarget } from '@sluice/upstream';
import { withoutSecrets } from '../failures.ts';

const QUOTED_CHARS = 1500;

/** Far more than is quoted, because a secret that the cut went through would no longer be recognised. */
const KEPT_CHARS = 64 * 1024;

/** Drains a process's stderr, which would otherwise block it. Returns a function that quotes the end of it. */
export function followStderr(stderr: Readable, target: CommandTarget): () => string {
  let kept = '';
  stderr.setEncoding('utf8').on('data', (text: string) => {
    kept += text;
    if (kept.length > 2 * KEPT_CHARS) kept = kept.slice(-KEPT_CHARS);
  });
  return () => {
    const plain = stripVTControlCharacters(kept).replaceAll('\0', '');
    return withoutSecrets(plain, target).trim().slice(-QUOTED_CHARS).toWellFormed();
  };
}
