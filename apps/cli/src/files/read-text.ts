import { createReadStream } from 'node:fs';
import { TextDecoder } from 'node:util';
import { encodingOf } from '@sluice/protocol';

/** Reads a file, or standard input for `-`. */
export async function* readText(file: string): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  try {
    for await (const chunk of (file === '-' ? process.stdin : createReadStream(file)) as AsyncIterable<Buffer>) {
      decoder ??= new TextDecoder(encodingOf(chunk));
      yield decoder.decode(chunk, { stream: true });
    }
  } catch (error) {
    throw new Error(`Cannot read ${file}`, { cause: error });
  }
  yield decoder?.decode() ?? '';
}

/**
 * Ends a line only at LF, where `readline` would also end it at U+2028 inside a JSON string.
 * split2 scans a line again with each chunk, and took 2.4 s for one of 16 MB.
 */
export async function* linesOf(
  chunks: AsyncIterable<string>,
  checkLength?: (length: number) => void,
): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of chunks) {
    const lines = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    checkLength?.(rest.length);
    yield* lines;
  }
  yield rest;
}
