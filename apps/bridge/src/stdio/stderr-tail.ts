import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { type CommandTarget, withoutSecrets } from '@sluice/mcp-client';

/** Gives the last characters, with secrets masked. */
export type QuoteStderr = (length: number) => string;

/** Far more is kept than is quoted, because a secret that the cut went through would no longer be recognised. */
const KEPT_CHARS = 64 * 1024;

/** Drains a process's stderr, which would otherwise block it. Returns a function that quotes the end of it. */
export function followStderr(
  stderr: Readable,
  target: CommandTarget,
  onWrite: (quote: QuoteStderr) => void,
): QuoteStderr {
  let kept = '';
  const quote: QuoteStderr = (length) => {
    const plain = stripVTControlCharacters(kept).replaceAll('\0', '');
    return withoutSecrets(plain, target).trim().slice(-length).toWellFormed();
  };
  stderr.setEncoding('utf8').on('data', (text: string) => {
    kept += text;
    if (kept.length > 2 * KEPT_CHARS) kept = kept.slice(-KEPT_CHARS);
    onWrite(quote);
  });
  return quote;
}
