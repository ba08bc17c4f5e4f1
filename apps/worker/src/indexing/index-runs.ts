import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Database, type ListingRow, type ServerRef } from '@sluice/database';
import { Keyring } from '@sluice/secrets';
import type { RegisteredServer } from '@sluice/tenants';
import { LRUCache } from 'lru-cache';
import { loadServer } from '../servers/load-server.ts';

const MIN_GAP_MS = 300;
const SERVERS_KEPT = 10_000;

type ListingState = Pick<
  ListingRow,
  'status' | 'failures' | 'wantsOauth' | 'transport' | 'protocolVersion' | 'announcesChanges' | 'digest'
>;

/** One look at a server, and the generation that it answers. */
export interface IndexRun {
  readonly server: RegisteredServer;
  readonly listing: ListingState;
  readonly generation: number;
}

interface Claim extends ListingState, Pick<ListingRow, 'checkedAt'> {
  readonly generation: number;
  readonly tenantVersion: string;
  /** Only the timer asked for this run. */
  readonly isRoutine: boolean;
}

/** Raises the generation of a listing whose time has come, and reads a listing that is then behind. */
const CLAIM = `
  WITH due AS (
    UPDATE listings l SET wanted_generation = wanted_generation + 1 FROM tenants t
    WHERE (l.tenant_id, l.server_id, t.id) = ($1, $2, $1) AND NOT t.suspended
      AND wanted_generation <= indexed_generation AND due_at <= $3
    RETURNING wanted_generation)
  SELECT coalesce(due.wanted_generation, l.wanted_generation) AS generation, due IS NOT NULL AS "isRoutine",
    t.version::text AS "tenantVersion", status, failures, wants_oauth AS "wantsOauth", transport, digest,
    protocol_version AS "protocolVersion", announces_changes AS "announcesChanges", checked_at AS "checkedAt"
  FROM listings l JOIN tenants t ON t.id = l.tenant_id LEFT JOIN due ON true
  WHERE (l.tenant_id, l.server_id) = ($1, $2) AND NOT t.suspended
    AND coalesce(due.wanted_generation, l.wanted_generation) > indexed_generation`;

/** Begins runs. Most are the timer's and find nothing new, so those take one statement here. */
@Injectable()
export class IndexRuns {
  private readonly servers = new LRUCache<string, { tenantVersion: string; server: RegisteredServer }>({
    max: SERVERS_KEPT,
  });

  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
  ) {}

  /**
   * Undefined if there is nothing to do. The generation is read before the server's address is, and before the server is
   * asked, so any change after that leaves the run behind.
   */
  async begin(ref: ServerRef): Promise<IndexRun | undefined> {
    let claim = await this.claim(ref);
    const gapMs = Math.min(MIN_GAP_MS, (claim?.checkedAt?.getTime() ?? 0) + MIN_GAP_MS - Date.now());
    if (gapMs > 0) claim = await sleep(gapMs).then(() => this.claim(ref));
    const server = claim && (await this.serverOf(ref, claim));
    return claim && server && { server, listing: claim, generation: claim.generation };
  }

  private async claim({ tenantId, serverId }: ServerRef): Promise<Claim | undefined> {
    const values = [tenantId, serverId, new Date()];
    return (await this.database.withTenantSql(tenantId, (sql) => sql.query<Claim>(CLAIM, values))).rows[0];
  }

  /** As in a gateway, a healthy server's settings hold for as long as its tenant's version does. */
  private async serverOf(
    ref: ServerRef,
    { isRoutine, status, tenantVersion }: Claim,
  ): Promise<RegisteredServer | undefined> {
    const kept = this.servers.get(ref.serverId);
    if (isRoutine && status === 'ready' && kept?.tenantVersion === tenantVersion) return kept.server;
    const server = await this.database.readTenant(ref.tenantId, (tx) => loadServer(tx, this.keyring, ref));
    // Tokens are renewed while the version stays.
    this.servers.set(ref.serverId, server && !server.oauth ? { tenantVersion, server } : undefined);
    return server;
  }
}
