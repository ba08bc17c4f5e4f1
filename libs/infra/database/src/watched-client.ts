import type { Socket } from 'node:net';
import pg from 'pg';
import { ConnectionWatch, SESSION_ID, type Watched } from './connection-watch.ts';
import { outageError, outageOf } from './errors.ts';

/** No transaction, and so no query, may take longer. */
export const TRANSACTION_TIMEOUT_MS = 120_000;
const HANDSHAKE_TIMEOUT_MS = 5000;
const GOODBYE_TIMEOUT_MS = 1000;

/** The server reports a change of these with its next answer. */
const READ_ONLY_SETTINGS = ['default_transaction_read_only', 'in_hot_standby'];

/**
 * A process that is cut off for good can't end its sessions, so the server must, or their locks would stay. TCP tells it
 * within 10 s. Behind a proxy that goes on answering TCP, only the last setting does.
 */
const SESSION_SETUP = `
  SELECT ${SESSION_ID} AS session, current_setting('transaction_read_only')::boolean AS "isReadOnly",
    set_config('tcp_keepalives_idle', '5', false), set_config('tcp_keepalives_interval', '1', false),
    set_config('tcp_keepalives_count', '5', false),
    set_config('idle_in_transaction_session_timeout', '${TRANSACTION_TIMEOUT_MS}', false)
  FROM pg_stat_get_activity(pg_backend_pid())`;

/** A connection that fails, rather than waits, when its server goes silent or stops being the primary. */
export class WatchedClient extends pg.Client implements Watched {
  /** The driver keeps this, and leaves it out of its types. */
  declare readonly readyForQuery: boolean;
  session: string | undefined;
  answerTimeoutMs = TRANSACTION_TIMEOUT_MS;
  private readonly watch: ConnectionWatch;

  constructor(config: pg.ClientConfig = {}) {
    super({
      ...config,
      connectionTimeoutMillis: HANDSHAKE_TIMEOUT_MS,
      keepAlive: true,
      keepAliveInitialDelayMillis: 5000,
    });
    this.watch = ConnectionWatch.of(config.connectionString!);
    // A query in progress fails by itself. Without a listener, the event would end the process as well.
    this.on('error', () => {});
  }

  get activity(): Watched['activity'] {
    if (this.readyForQuery) return this.getTransactionStatus() === 'I' ? 'idle' : 'in-transaction';
    return this.socket.writableLength > 0 ? 'sending' : 'waiting';
  }

  get bytesRead(): number {
    return this.socket.bytesRead;
  }

  get bytesWritten(): number {
    return this.socket.bytesWritten;
  }

  private get socket(): Socket {
    return this.connection.stream as Socket;
  }

  /** This must be the first thing after connecting, since a session that has taken a role can't see its own start. */
  async beginWatch(): Promise<void> {
    this.watch.add(this);
    this.connection.once('end', () => this.watch.remove(this));
    this.socket.once('finish', () => setTimeout(() => this.socket.destroy(), GOODBYE_TIMEOUT_MS).unref());

    const { rows } = await this.query<{ session: string; isReadOnly: boolean }>(SESSION_SETUP);
    if (rows[0]!.isReadOnly) throw readOnlyError();
    this.session = rows[0]!.session;

    this.connection.on('parameterStatus', (status: { parameterName: string; parameterValue: string }) => {
      if (READ_ONLY_SETTINGS.includes(status.parameterName) && status.parameterValue === 'on') this.leaveServer();
    });
    // A pooler may not pass those reports on.
    this.connection.on('errorMessage', (error: Error) => {
      if (outageOf(error) === 'read-only') this.leaveServer();
    });
  }

  drop(reason: Error): void {
    this.socket.destroy();
    // The socket reports its end only later, and meanwhile a pool would hand this connection out.
    this.connection.emit('error', reason);
  }

  /** A demoted server refuses writes, and its reads miss revocations. New connections find the primary. */
  private leaveServer(): void {
    this.drop(readOnlyError());
    this.watch.dropIdle();
  }
}

function readOnlyError(): Error {
  return outageError('read-only', 'The database is read-only. It may be a standby, or a primary that was demoted.');
}
