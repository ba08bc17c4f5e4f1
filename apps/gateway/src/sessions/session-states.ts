import { Injectable, type OnModuleInit } from '@nestjs/common';
import { LIMITS } from '@sluice/contracts';
import { Database, type Sql } from '@sluice/database';
import { asLogLevel, type LogLevel } from '@sluice/protocol';
import { LRUCache } from 'lru-cache';
import type { Caller } from '../model/caller.ts';
import { GatewayEvents } from '../siblings/gateway-events.ts';

export interface SessionState {
  readonly logLevel: LogLevel | undefined;
  /** The resources that it has subscribed to, as the client wrote them. */
  readonly uris: readonly string[];
}

export const NEW_SESSION: SessionState = { logLevel: undefined, uris: [] };

/** A cached state expires, in case the event of its change was lost. */
const CACHED_MS = 30_000;

/** Until a client of an earlier revision sets a level, the choice is the server's. */
const DEFAULT_LOG_LEVEL = 'info';

/** What a session has asked for since it began, which its id can't hold. Any replica may have to know it. */
@Injectable()
export class SessionStates implements OnModuleInit {
  private readonly cache = new LRUCache<string, Promise<SessionState>>({ max: 50_000, ttl: CACHED_MS });
  private readonly listeners: ((sessionId: string) => void)[] = [];

  constructor(
    private readonly database: Database,
    private readonly events: GatewayEvents,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.events.subscribe('session.changed', ({ tenantId, sessionId }) => {
      this.forget(tenantId, sessionId);
      return false;
    });
  }

  onChange(listener: (sessionId: string) => void): void {
    this.listeners.push(listener);
  }

  of({ snapshot }: Caller, sessionId: string): Promise<SessionState> {
    const key = keyOf(snapshot.id, sessionId);
    let state = this.cache.get(key);
    if (!state) {
      state = this.database.withTenantSql(snapshot.id, (sql) => read(sql, snapshot.id, sessionId));
      this.cache.set(key, state);
      state.catch(() => this.cache.delete(key));
    }
    return state;
  }

  /** Never rejects: a call is not to fail for the sake of its logs. */
  async logLevelOf(caller: Caller, sessionId: string): Promise<LogLevel> {
    return (await this.of(caller, sessionId).catch(() => NEW_SESSION)).logLevel ?? DEFAULT_LOG_LEVEL;
  }

  async change(
    { snapshot, credential }: Caller,
    sessionId: string,
    next: (state: SessionState) => SessionState,
  ): Promise<void> {
    const tenantId = snapshot.id;
    await this.database.withTenantSql(tenantId, async (sql) => {
      // This takes the row's lock. Sessions are never ended, so a principal's oldest make way.
      await sql.query(
        `WITH gone AS (DELETE FROM mcp_sessions WHERE tenant_id = $1 AND id IN (
           SELECT id FROM mcp_sessions WHERE tenant_id = $1 AND principal_id = $3 AND id <> $2 ORDER BY changed_at DESC OFFSET $4))
         INSERT INTO mcp_sessions (tenant_id, id, principal_id) VALUES ($1, $2, $3)
         ON CONFLICT (tenant_id, id) DO UPDATE SET changed_at = now()`,
        [tenantId, sessionId, credential.principalId, LIMITS.streamsPerPrincipal],
      );
      const { logLevel, uris } = next(await read(sql, tenantId, sessionId));
      await sql.query('UPDATE mcp_sessions SET log_level = $3, uris = $4 WHERE tenant_id = $1 AND id = $2', [
        tenantId,
        sessionId,
        logLevel,
        uris,
      ]);
    });
    this.forget(tenantId, sessionId);
    this.events.publish('session.changed', { tenantId, sessionId });
  }

  private forget(tenantId: string, sessionId: string): void {
    this.cache.delete(keyOf(tenantId, sessionId));
    for (const listener of this.listeners) listener(sessionId);
  }
}

/** The operator can use one session in several tenants. */
function keyOf(tenantId: string, sessionId: string): string {
  return JSON.stringify([tenantId, sessionId]);
}

async function read(sql: Sql, tenantId: string, sessionId: string): Promise<SessionState> {
  const { rows } = await sql.query<{ log_level: string | null; uris: string[] }>(
    'SELECT log_level, uris FROM mcp_sessions WHERE tenant_id = $1 AND id = $2',
    [tenantId, sessionId],
  );
  return rows[0] ? { logLevel: asLogLevel(rows[0].log_level), uris: rows[0].uris } : NEW_SESSION;
}
