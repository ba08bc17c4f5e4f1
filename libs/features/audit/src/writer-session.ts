import { LIMITS } from '@sluice/contracts';
import { outageOf } from '@sluice/database/sql';
import pLimit from 'p-limit';
import pg from 'pg';

const TICK_MS = 500;

/**
 * Keepalives find a dead host only while nothing is on its way to it, and `tcp_user_timeout` covers the rest of the time. A call
 * that was running when its tenant was deleted still gets its outcome. Plans are made once, and must suit any number of tenants.
 */
const BEGIN_SESSION = `
  SELECT hold_writer_lock($1), set_config('tcp_user_timeout', '10000', false), set_config('sluice.deleted', 'on', false),
    set_config('plan_cache_mode', 'force_generic_plan', false), set_config('enable_seqscan', 'off', false)`;

/** The statement is known to have changed nothing. After any other error it may have been committed. */
export class NotWritten extends Error {
  constructor(cause: unknown) {
    super(cause instanceof Error ? cause.message : String(cause), { cause });
  }
}

/**
 * The one connection of an audit writer. Its session holds a lock that shows the gateway to be alive while its event loop
 * is too busy to say so, and which ends with the process. So a connection is given up only when it has really failed.
 */
export class WriterSession {
  private readonly inTurn = pLimit(1);
  private readonly watchdog = setInterval(() => this.tick(), TICK_MS).unref();
  private client: pg.PoolClient | undefined;
  /** Waits are counted in ticks, because after a stall a timer fires before the answer in the socket is read. */
  private ticksWaited: number | undefined;
  private closed = false;

  constructor(
    private readonly pool: pg.Pool,
    private readonly writerId: string,
  ) {}

  query<Row extends pg.QueryResultRow>(statement: pg.QueryConfig): Promise<pg.QueryResult<Row>> {
    return this.inTurn(async () => {
      try {
        return await this.send<Row>(this.client ?? (await this.connect()), statement);
      } finally {
        // A call may end after the writer has closed, and a connection that is kept would keep the pool from ending.
        if (this.closed) this.drop(this.client);
      }
    });
  }

  close(): void {
    this.closed = true;
    clearInterval(this.watchdog);
    if (this.ticksWaited === undefined) this.drop(this.client);
  }

  private async connect(): Promise<pg.PoolClient> {
    let client: pg.PoolClient | undefined;
    try {
      this.client = client = await this.pool.connect();
      client.once('error', () => this.drop(client));
      await this.send(client, { text: BEGIN_SESSION, values: [this.writerId] });
      return client;
    } catch (error) {
      this.drop(client);
      throw new NotWritten(error);
    }
  }

  private async send<Row extends pg.QueryResultRow>(client: pg.PoolClient, statement: pg.QueryConfig) {
    this.ticksWaited = 0;
    try {
      return await client.query<Row>(statement);
    } catch (error) {
      if (isRefusal(error)) throw new NotWritten(error);
      this.drop(client);
      throw error;
    } finally {
      this.ticksWaited = undefined;
    }
  }

  private tick(): void {
    if (this.ticksWaited === undefined) return;
    if (++this.ticksWaited * TICK_MS >= LIMITS.auditWriteTimeoutMs) this.drop(this.client);
  }

  /** Closing a connection fails the statement that waits on it. */
  private drop(client: pg.PoolClient | undefined): void {
    if (!client || client !== this.client) return;
    this.client = undefined;
    client.release(true);
  }
}

/** Whether PostgreSQL has rolled the statement back and keeps the session. A pooler's word for a lost server is no such error. */
function isRefusal(error: unknown): boolean {
  return error instanceof pg.DatabaseError && error.severity === 'ERROR' && outageOf(error) !== 'unreachable';
}
