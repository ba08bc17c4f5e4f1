import { setImmediate as afterPendingReads } from 'node:timers/promises';
import pg from 'pg';
import { outageError } from './errors.ts';

const TICK_MS = 500;
/** After this long without an answer, the server is asked whether it is working on one. */
const SILENCE_MS = 2000;
const ASK_TIMEOUT_MS = 2500;

/** A process id alone may pass to another session, or mean another server's after a failover. */
export const SESSION_ID = `pid || ' ' || extract(epoch FROM backend_start)`;

const ASK = `
  SELECT ${SESSION_ID} AS session, CASE WHEN ${SESSION_ID} = ANY ($2) THEN pg_terminate_backend(pid) END
  FROM pg_stat_activity
  WHERE ${SESSION_ID} = ANY ($2) OR ${SESSION_ID} = ANY ($1)
    AND (wait_event_type IS DISTINCT FROM 'Client' OR state_change > now() - interval '1 second')`;

export interface Watched {
  /** This is the value of `SESSION_ID`, once the server has told it. */
  readonly session: string | undefined;
  readonly activity: 'idle' | 'in-transaction' | 'sending' | 'waiting';
  readonly bytesRead: number;
  readonly bytesWritten: number;
  /** No answer is waited for longer than this, even from a server that is working on it. */
  readonly answerTimeoutMs: number;
  drop(reason: Error): void;
}

interface Traffic {
  bytesRead: number;
  bytesWritten: number;
  quietSinceMs: number;
  askedMs: number;
}

/**
 * Finds connections that a network has dropped without a word. A timeout can't tell those from slow queries, and TCP takes
 * a quarter of an hour, so the watch asks the server over a new connection. It only samples counters, and costs a query nothing.
 */
export class ConnectionWatch {
  private static readonly byUrl = new Map<string, ConnectionWatch>();
  private readonly connections = new Map<Watched, Traffic>();
  /** These sessions lost their connection in the middle of something, and may still hold locks on the server. */
  private readonly abandoned = new Set<string>();
  private timer: NodeJS.Timeout | undefined;
  private asking = false;
  private heardMs = 0;

  private constructor(private readonly url: string) {}

  /** A thread's pools share one watch, since what breaks one connection mostly breaks them all. */
  static of(url: string): ConnectionWatch {
    const watch = this.byUrl.get(url) ?? new ConnectionWatch(url);
    this.byUrl.set(url, watch);
    return watch;
  }

  add(connection: Watched): void {
    this.connections.set(connection, { bytesRead: 0, bytesWritten: 0, quietSinceMs: performance.now(), askedMs: 0 });
    this.timer ??= setInterval(() => this.tick(), TICK_MS).unref();
  }

  remove(connection: Watched): void {
    const { quietSinceMs } = this.connections.get(connection)!;
    const { activity, session } = connection;
    this.connections.delete(connection);
    if (activity === 'idle') return;
    if (session) this.abandoned.add(session);
    // Otherwise a pool would hand out its dead connections one by one, and each would take seconds to find out.
    const longAgoMs = performance.now() - SILENCE_MS;
    if (quietSinceMs <= longAgoMs) this.dropIdle(longAgoMs + TICK_MS);
  }

  /** Drops the idle connections that have not been heard from since the given time. */
  dropIdle(sinceMs = Infinity): void {
    for (const [connection, { quietSinceMs }] of this.connections) {
      if (connection.activity === 'idle' && quietSinceMs <= sinceMs)
        connection.drop(outageError('unreachable', 'The connection was closed, since one beside it had failed.'));
    }
  }

  private tick(): void {
    if (this.connections.size + this.abandoned.size === 0) {
      clearInterval(this.timer);
      this.timer = undefined;
    }
    this.sample();
    const nowMs = performance.now();
    const suspects: Watched[] = [];
    for (const [connection, { quietSinceMs, askedMs }] of this.connections) {
      const { activity, answerTimeoutMs } = connection;
      if (activity !== 'waiting' && activity !== 'sending') continue;
      if (nowMs - quietSinceMs > answerTimeoutMs)
        connection.drop(outageError('unreachable', `The database did not answer in ${answerTimeoutMs / 1000} s.`));
      else if (nowMs - Math.max(quietSinceMs, askedMs) >= patienceMs(connection)) suspects.push(connection);
    }
    if (this.asking || suspects.length + this.abandoned.size === 0) return;
    this.asking = true;
    void this.judge(suspects, nowMs).finally(() => (this.asking = false));
  }

  private sample(): void {
    const nowMs = performance.now();
    for (const [{ bytesRead, bytesWritten }, traffic] of this.connections) {
      if (bytesRead !== traffic.bytesRead) this.heardMs = nowMs;
      else if (bytesWritten === traffic.bytesWritten) continue;
      Object.assign(traffic, { bytesRead, bytesWritten, quietSinceMs: nowMs });
    }
  }

  private async judge(suspects: readonly Watched[], beganMs: number): Promise<void> {
    const working = await this.ask(suspects).catch((error: Error) => error);
    // If this thread was busy, the answers may be waiting in their sockets.
    await afterPendingReads();
    this.sample();
    // A server that refuses one more connection, or that answers others, has not gone away.
    const isSpared = ({ session }: Watched) =>
      working instanceof Error ? working instanceof pg.DatabaseError || this.heardMs > beganMs : working.has(session);
    for (const suspect of suspects) {
      const traffic = this.connections.get(suspect);
      if (!traffic || traffic.quietSinceMs > beganMs) continue;
      if (isSpared(suspect)) traffic.askedMs = performance.now();
      else suspect.drop(outageError('unreachable', 'The connection to the database has gone silent.'));
    }
  }

  /** Ends the abandoned sessions, and returns those of the suspects that are at work or have only just answered. */
  private async ask(suspects: readonly Watched[]): Promise<Set<string | undefined>> {
    const abandoned = [...this.abandoned];
    const timeouts = { connectionTimeoutMillis: ASK_TIMEOUT_MS, query_timeout: ASK_TIMEOUT_MS };
    const client = new pg.Client({ connectionString: this.url, application_name: 'sluice', ...timeouts });
    try {
      await client.on('error', () => {}).connect();
      const { rows } = await client.query<{ session: string }>(ASK, [suspects.map((each) => each.session), abandoned]);
      for (const session of abandoned) this.abandoned.delete(session);
      return new Set(rows.map(({ session }) => session));
    } finally {
      void client.end();
      client.connection.stream.destroy();
    }
  }
}

/** Nothing shows the progress of a large write, and the server can't be asked about a session that has no id yet. */
function patienceMs({ activity, session }: Watched): number {
  if (activity === 'sending') return 15 * SILENCE_MS;
  return session ? SILENCE_MS : 2 * SILENCE_MS;
}
