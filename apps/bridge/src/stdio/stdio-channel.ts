import { LIMITS } from '@sluice/contracts';
import { type CommandTarget, tooLarge, UpstreamFailure } from '@sluice/mcp-client';
import type { Channel, OpenOptions } from '../channels/channel.ts';
import { deliver } from '../channels/deliver.ts';
import { NotTaken } from '../channels/failures.ts';
import { type OutgoingRequest, Peer } from '../channels/peer.ts';
import type { SpawnedCommand } from '../isolation/spawn-isolated.ts';
import { LineReader } from './line-reader.ts';
import { reapProcessGroup } from './reap-process-group.ts';
import { followStderr, type QuoteStderr } from './stderr-tail.ts';

/** The most that may wait for a process that has stopped reading. */
const UNREAD_BYTES = 8 * LIMITS.mcpRequestBytes;

/** How long to read on after the exit. The pipes themselves stay open as long as a grandchild holds them. */
const LAST_OUTPUT_MS = 200;

const QUOTED_CHARS = 1500;
const LACKS_ACCESS =
  /ENOENT|EROFS|EACCES|EPERM|no such file|not found|cannot find|no module|read-only|permission denied/i;
const CONFINED =
  'It runs confined, with a home of its own. If it needs files that it can\'t see, the operator can name their folders in folders, or set isolation to "none".';

export interface CommandOptions extends OpenOptions {
  readonly onStderr: (quote: QuoteStderr) => void;
}

/** Newline-delimited JSON-RPC with a child process. */
export class StdioChannel implements Channel {
  readonly transport = 'stdio';
  readonly peer: Peer;
  crashed = false;

  private readonly stderrTail: QuoteStderr;
  /** Requests that the process can't have read. They wait for its exit, which has the reason. */
  private readonly unread: number[] = [];
  private reaping: Promise<void> | undefined;
  private ended = false;

  constructor(
    private readonly spawned: SpawnedCommand,
    private readonly target: CommandTarget,
    { listener, onStderr }: CommandOptions,
  ) {
    const { child } = spawned;
    this.peer = new Peer((body, request) => this.write(body, request), listener);
    this.stderrTail = followStderr(child.stderr, target, onStderr);

    const lines = new LineReader(LIMITS.resultBytes, {
      onLine: (line) => deliver(this.peer, line.trimStart()),
      onLongLine: (outline) => this.peer.fail(outline.responseId(), tooLarge()),
    });
    child.stdout.on('data', (chunk: Buffer) => lines.write(chunk));
    child.stdout.on('end', () => {
      lines.endLine();
      void this.reap();
    });
    for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.on('error', () => void this.reap());
    child.on('exit', () => {
      void this.reap();
      setTimeout(() => this.reportExit(), LAST_OUTPUT_MS).unref();
    });
    child.on('close', () => this.reportExit());
  }

  get warnings(): readonly string[] {
    return this.spawned.warnings;
  }

  async close(failure: UpstreamFailure): Promise<void> {
    this.end(failure.reason === 'timeout' ? this.explain('timeout', failure.message) : failure);
    await this.reap();
    for (const pipe of this.spawned.child.stdio) pipe?.destroy();
  }

  private async write(body: string, request?: OutgoingRequest): Promise<void> {
    const { stdin } = this.spawned.child;
    if (stdin.writableLength > UNREAD_BYTES) {
      throw new UpstreamFailure('unreachable', 'The process has stopped reading its input.', false);
    }
    if (!stdin.writable) {
      if (request) this.unread.push(request.id);
      return;
    }
    // Writes that queue up are sent together and fail together, though the first of them may have been read.
    const alone = stdin.writableLength === 0;
    const error = await new Promise<NodeJS.ErrnoException | null | undefined>((done) => stdin.write(`${body}\n`, done));
    if (request && alone && error?.code === 'EPIPE') this.unread.push(request.id);
  }

  private reportExit(): void {
    if (this.ended) return;
    this.crashed = true;
    const { exitCode, signalCode } = this.spawned.child;
    const cap = this.spawned.exceededCap();
    const ending = signalCode ? `was ended by ${signalCode}` : `exited with code ${exitCode}`;
    this.end(
      this.explain('unreachable', `The program "${this.target.command}" ${cap ? `was stopped for ${cap}` : ending}.`),
    );
  }

  private end(failure: UpstreamFailure): void {
    this.ended = true;
    this.peer.lose(failure);
    for (const id of this.unread) this.peer.fail(id, new NotTaken(failure));
    this.peer.end(failure);
  }

  private explain(reason: UpstreamFailure['reason'], event: string): UpstreamFailure {
    const tail = this.stderrTail(QUOTED_CHARS);
    const hint = tail ? `Its stderr ends:\n${tail}` : 'It wrote nothing to stderr. Try the command by hand.';
    const confined = this.target.isolation !== 'none' && LACKS_ACCESS.test(tail) ? [CONFINED] : [];
    return new UpstreamFailure(reason, [event, ...confined, ...this.warnings, hint].join(' '), true);
  }

  private reap(): Promise<void> {
    return (this.reaping ??= reapProcessGroup(this.spawned.child));
  }
}
