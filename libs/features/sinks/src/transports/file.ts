import { constants, type FileHandle, open } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS, messageOf, type SinkTarget } from '@sluice/contracts';
import { formatLine } from '../formats/index.ts';
import type { Delivery, Transport } from './transport.ts';

const NEWLINE = 0x0a;
const APPENDING = constants.O_RDWR | constants.O_APPEND | constants.O_CREAT | constants.O_NONBLOCK;

/** One event a line, to a file or to standard output. */
export function openFile(target: SinkTarget<'file'>): Transport {
  const url = new URL(target.url);
  let writing: Promise<Delivery> | undefined;

  async function write(lines: string): Promise<Delivery> {
    try {
      await (url.protocol === 'stdout:' ? print(lines) : append(url, lines));
      return { status: 'delivered', rejected: [] };
    } catch (error) {
      return { status: 'retry', error: messageOf(error) };
    }
  }

  return {
    async send({ records, checkpoints }) {
      const stuck: Delivery = { status: 'retry', error: 'The write has not ended.' };
      // A write can't be called off, so no other is queued behind one that hangs.
      if (writing) return stuck;
      const lines = [...records, ...checkpoints].map((event) => `${formatLine(event, target.format)}\n`);
      writing = write(lines.join('')).finally(() => (writing = undefined));
      const timer = new AbortController();
      const late = sleep(LIMITS.receiverTimeoutMs, stuck, { signal: timer.signal });
      return Promise.race([writing, late]).finally(() => timer.abort());
    },
    close: () => Promise.resolve(),
  };
}

function print(lines: string): Promise<void> {
  return new Promise((resolve, reject) => process.stdout.write(lines, (error) => (error ? reject(error) : resolve())));
}

/** The file is opened for each batch, so it can be rotated at any time. */
async function append(url: URL, lines: string): Promise<void> {
  const file = await open(url, APPENDING, 0o600);
  try {
    const stats = await file.stat();
    if (!stats.isFile()) throw new Error('The path is not that of a regular file.');
    // A crash or a full disk may have left half a line, which must not swallow the next.
    const bytes = Buffer.from((await endsInNewline(file, stats.size)) ? lines : `\n${lines}`);
    // In one write, so that the lines of sinks that share the file don't mix.
    const { bytesWritten } = await file.write(bytes);
    if (bytesWritten < bytes.length) throw new Error('Only part of the batch could be written.');
    await file.datasync();
  } finally {
    await file.close();
  }
}

async function endsInNewline(file: FileHandle, size: number): Promise<boolean> {
  return size === 0 || (await file.read(Buffer.alloc(1), 0, 1, size - 1)).buffer[0] === NEWLINE;
}
