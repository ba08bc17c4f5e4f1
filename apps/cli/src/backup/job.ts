import type { Log } from '@sluice/contracts';
import { openLog } from '../process/log.ts';
import { stopSignal } from '../process/stop-signal.ts';
import { Closers } from '../resources/closers.ts';
import type { Configuration } from '../settings/configuration.ts';
import { BackupError } from './backup-error.ts';

const CLEAR_LINE = '\r\u001B[K';
const REDRAW_MS = 100;

/** Runs long work with its progress on a terminal, and tidies up however the work ends, Ctrl-C included. */
export class Job {
  readonly closers: Closers;
  readonly signal: AbortSignal;
  private bytes = 0;
  private drawnMs = 0;

  private constructor(readonly log: Log) {
    const controller = new AbortController();
    this.closers = new Closers(log);
    this.signal = controller.signal;
    void stopSignal().then(() => controller.abort());
  }

  static async run<Result>({ logLevel }: Configuration, work: (job: Job) => Promise<Result>): Promise<Result> {
    const job = new Job(openLog(logLevel));
    try {
      return await work(job);
    } catch (error) {
      throw job.signal.aborted ? new BackupError('backup.interrupted', 'Interrupted, and nothing was kept.') : error;
    } finally {
      job.show('');
      await job.closers.closeAll();
    }
  }

  show(step: string): void {
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE + step);
    this.drawnMs = Date.now();
  }

  async *follow(step: string, chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      this.signal.throwIfAborted();
      this.bytes += chunk.length;
      if (Date.now() - this.drawnMs > REDRAW_MS) this.show(`${step}: ${megabytes(this.bytes)} so far`);
      yield chunk;
    }
  }
}

export function megabytes(bytes: number): string {
  return `${(bytes / 2 ** 20).toFixed(1)} MB`;
}
