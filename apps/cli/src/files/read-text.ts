import { createReadStream } from 'node:fs';
import { TextDecoder } from 'node:util';
import { decodeText, encodingOf } from '@sluice/protocol';
import { fileError } from './file-fault.ts';

/** Reads a file, or standard input for `-`. A byte that is no text is refused, since a secret would be changed by replacing it. */
export async function readWholeText(file: string, maxBytes = Infinity): Promise<string> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of readBytes(file)) {
    if ((length += chunk.length) > maxBytes) throw new Error(`${nameOf(file)} is over ${maxBytes / 2 ** 20} MB.`);
    chunks.push(chunk);
  }
  try {
    return decodeText(Buffer.concat(chunks));
  } catch {
    throw new Error(`${nameOf(file)} is not text in UTF-8 or UTF-16. Save it as UTF-8.`);
  }
}

/** Reads a file of any size. A byte that is no text becomes U+FFFD, so that the reader can say where the damage is. */
export async function* readText(file: string): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  for await (const chunk of readBytes(file)) {
    decoder ??= new TextDecoder(encodingOf(chunk));
    yield decoder.decode(chunk, { stream: true });
  }
  yield decoder?.decode() ?? '';
}

export function nameOf(file: string): string {
  return file === '-' ? 'Standard input' : file;
}

async function* readBytes(file: string): AsyncGenerator<Buffer> {
  try {
    yield* (file === '-' ? process.stdin : createReadStream(file)) as AsyncIterable<Buffer>;
  } catch (error) {
    throw fileError(error, nameOf(file));
  }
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
