import { createReadStream } from 'node:fs';
import { TextDecoder } from 'node:util';

const MAX_LINE = 2 ** 24;

/** A file, or standard input for `-`, in UTF-8 or, as PowerShell saves it, in UTF-16 with a byte-order mark. */
export async function* readText(file: string): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  try {
    for await (const chunk of (file === '-' ? process.stdin : createReadStream(file)) as AsyncIterable<Buffer>) {
      decoder ??= new TextDecoder({ fffe: 'utf-16le', feff: 'utf-16be' }[chunk.toString('hex', 0, 2)]);
      yield decoder.decode(chunk, { stream: true });
    }
  } catch (error) {
    throw new Error(`Cannot read ${file}`, { cause: error });
  }
  yield decoder?.decode() ?? '';
}

export async function readWhole(file: string): Promise<string> {
  let text = '';
  for await (const chunk of readText(file)) text += chunk;
  return text;
}

/** Splits at line feeds only, where `readline` would also split at U+2028 inside a JSON string. */
export async function* linesOf(file: string): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of readText(file)) {
    const lines = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    if (rest.length > MAX_LINE) throw new Error(`${file} has a line of over 16 MB.`);
    yield* lines;
  }
  yield rest;
}
