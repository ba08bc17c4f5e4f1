import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';

/** Asks on the terminal. A hidden answer is not echoed. Ctrl+C and Ctrl+D throw. */
export async function ask(question: string, { hidden = false } = {}): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output: hidden ? nowhere : process.stderr, terminal: true });
  const closed = new AbortController();
  terminal.once('close', () => closed.abort());
  if (hidden) process.stderr.write(question);
  // Of a paste with several lines, only the first would answer the question.
  let more = '';
  terminal.on('line', (line) => (more += line));
  try {
    const answer = await terminal.question(question, { signal: closed.signal }).catch(() => {
      throw new Error('Nothing was imported.');
    });
    if (hidden && (more + terminal.line).trim() !== '')
      throw new Error('That answer has several lines. Give such a value with --set.');
    return answer.trim();
  } finally {
    terminal.close();
    if (hidden) process.stderr.write('\n');
  }
}
