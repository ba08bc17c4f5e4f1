import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { type CommandTarget, withoutSecrets } from '@sluice/mcp-client';
import { Throttle } from '../messages/throttle.ts';

/** Gives the last characters, with secrets masked. */
export type QuoteStderr = (length: number) => string;

/** Far more is kept than is quoted, because a secret that the cut went through would no longer be recognised. */
const KEPT_CHARS = 64 * 1024;

/** Follows a process's stderr, and returns a function that quotes the end of it. */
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
  drainStderr(stderr, (text) => {
    kept += text;
    if (kept.length > 2 * KEPT_CHARS) kept = kept.slice(-KEPT_CHARS);
    onWrite(quote);
  });
  return quote;
}

/** Drains a process's stderr, which would otherwise block it, at a bounded rate. Returns a function that stops doing so. */
export function drainStderr(stderr: Readable, onText?: (text: string) => void): () => void {
  const throttle = new Throttle();
  const onData = (text: string) => {
    onText?.(text);
    throttle.count(text.length, 1);
    const rest = throttle.rest();
    if (!rest) return;
    stderr.pause();
    void rest.then(() => stderr.resume());
  };
  stderr.setEncoding('utf8').on('data', onData);
  return () => stderr.off('data', onData);
}
