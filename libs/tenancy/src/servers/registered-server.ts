import { ServerOptions, type Transport } from '@sluice/contracts';
import type { ListingRow, ServerRow } from '@sluice/database';
import type { TenantKeys } from '@sluice/secrets';
import type { Target } from '@sluice/upstream';

export interface ServerSecrets {
  /** The headers, values or variables as they were given. */
  readonly given: Readonly<Record<string, string>>;
  /** What they make together with the address, or with the template. */
  readonly target: Target;
}

/** A server as those who call it need it. */
export interface RegisteredServer {
  readonly tenantId: string;
  readonly id: string;
  readonly name: string;
  readonly options: ServerOptions;
  readonly target: Target;
  readonly targetRevision: number;
  /** Null until the worker has reached it. */
  readonly transport: Transport | null;
  readonly protocolVersion: string | null;
}

export function sealServerSecrets(keys: TenantKeys, serverId: string, secrets: ServerSecrets): Buffer<ArrayBuffer> {
  return keys.storage.seal(JSON.stringify(secrets), `server ${serverId}`);
}

export function openServerSecrets(keys: TenantKeys, row: ServerRow): ServerSecrets {
  return JSON.parse(keys.storage.open(row.secrets, `server ${row.id}`).toString()) as ServerSecrets;
}

export function readServer(keys: TenantKeys, row: ServerRow & { listing: ListingRow | null }): RegisteredServer {
  return {
    tenantId: row.tenantId,
    id: row.id,
    name: row.name,
    options: ServerOptions.parse(row.options),
    target: openServerSecrets(keys, row).target,
    targetRevision: row.targetRevision,
    transport: (row.listing?.transport ?? null) as Transport | null,
    protocolVersion: row.listing?.protocolVersion ?? null,
  };
}
