import { type CommandTarget, UpstreamFailure } from '@sluice/mcp-client';
import type { Channel, OpenOptions } from '../channels/channel.ts';
import { NotTaken, Unreadable } from '../channels/failures.ts';
import { Peer } from '../channels/peer.ts';
import type { SpawnedCommand } from '../isolation/spawn-isolated.ts';
import { LineReader } from './line-reader.ts';
import { LineWriter } from './line-writer.ts';
import { PacedReader } from './paced-reader.ts';
import { reapProcessGroup } from './reap-process-group.ts';
import { followStderr, type QuoteStderr } from './stderr-tail.ts';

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
  private readonly input: LineWriter;
  private readonly lines: LineReader;
  private readonly output: PacedReader;
  private reaping: Promise<void> | undefined;
  private ended = false;

  constructor(
    private readonly spawned: SpawnedCommand,
    private readonly target: CommandTarget,
    { account, listener, onStderr }: CommandOptions,
  ) {
    const { child } = spawned;
    this.input = new LineWriter(child.stdin);
    this.peer = new Peer(async (body, request) => this.input.write(body, request?.id), listener);
    this.stderrTail = followStderr(child.stderr, target, onStderr);

    this.lines = new LineReader(this.peer, account, {
      onEndlessLine: (why) =>
        void this.close(new Unreadable(this.explain('unreachable', this.stoppedFor(why)).message)),
      onEnd: () => void this.reap(),
    });
    this.output = new PacedReader(child.stdout, account.tenantId, this.lines);
    for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.on('error', () => void this.reap());
    child.on('exit', () => {
      void this.reap();
      setTimeout(() => void this.reportExit(), LAST_OUTPUT_MS).unref();
    });
    child.on('close', () => void this.reportExit());
  }

  get warnings(): readonly string[] {
    return this.spawned.warnings;
  }

  async close(failure: UpstreamFailure): Promise<void> {
    this.end(failure.reason === 'timeout' ? this.explain('timeout', failure.message) : failure);
    await this.reap();
    for (const pipe of this.spawned.child.stdio) pipe?.destroy();
  }

  private async reportExit(): Promise<void> {
    if (this.ended || this.crashed) return;
    this.crashed = true;
    const { exitCode, signalCode } = this.spawned.child;
    const cap = this.spawned.exceededCap();
    const ending = signalCode ? `was ended by ${signalCode}` : `exited with code ${exitCode}`;
    const event = cap ? this.stoppedFor(cap) : `The program "${this.target.command}" ${ending}.`;
    const failure = this.explain('unreachable', event);
    // Its last answers may still wait for their turn, or for room.
    if (this.output.isBusy) {
      this.peer.lose(failure);
      await this.output.drain();
    }
    this.end(failure);
  }

  private stoppedFor(cause: string): string {
    return `The program "${this.target.command}" was stopped for ${cause}.`;
  }

  private end(failure: UpstreamFailure): void {
    this.ended = true;
    this.lines.close();
    this.input.flush();
    this.peer.lose(failure);
    // These have waited for the exit, which has the reason.
    for (const id of this.input.unread) this.peer.fail(id, new NotTaken(failure));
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
