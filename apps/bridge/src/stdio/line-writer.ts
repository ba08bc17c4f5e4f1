import type { Writable } from 'node:stream';
import { LIMITS } from '@sluice/contracts';
import { UpstreamFailure } from '@sluice/mcp-client';
import { retainAll } from '../messages/lease.ts';
import type { Encoded } from '../messages/verbatim.ts';

/** The most that may wait for a process that has stopped reading. */
const UNREAD_BYTES = 8 * LIMITS.mcpRequestBytes;

/** Writes lines to a process. Those of one turn of the loop go together, which spares both sides a system call for each. */
export class LineWriter {
  /** Requests that the process can't have read. */
  readonly unread: number[] = [];
  private text = '';
  private ids: number[] = [];

  constructor(private readonly stdin: Writable) {}

  /** Throws an `UpstreamFailure` if the process is too far behind. */
  write(body: Encoded, requestId: number | undefined): void {
    if (this.stdin.writableLength + this.text.length > UNREAD_BYTES)
      throw new UpstreamFailure('unreachable', 'The process has stopped reading its input.', false);
    if (typeof body !== 'string') {
      // A process takes a request only with the end of its line, which goes with the next batch.
      this.flush();
      for (const part of body.parts) this.stdin.write(part);
      this.stdin.write('', retainAll(body.leases));
    }
    if (this.text === '') setImmediate(() => this.flush());
    this.text += typeof body === 'string' ? `${body}\n` : '\n';
    if (requestId !== undefined) this.ids.push(requestId);
  }

  flush(): void {
    const { stdin, text, ids } = this;
    if (text === '') return;
    this.text = '';
    this.ids = [];
    if (stdin.writable) stdin.write(Buffer.from(text));
    // A write that fails at once has written nothing. After one that fails later, any part of it may have been read.
    if (!stdin.writable) for (const id of ids) this.unread.push(id);
  }
}
