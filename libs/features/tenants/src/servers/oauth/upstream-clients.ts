import { OAuthOverrides, type OAuthSpec } from '@sluice/contracts';
import type { Transaction } from '@sluice/database';
import { type OAuthClient, partyOf } from '@sluice/mcp-client';
import type { TenantKeys } from '@sluice/secrets';
import type { Standing } from './oauth-account.ts';

export interface ClientRef {
  readonly tenantId: string;
  readonly serverId: string;
  readonly source: 'server' | 'registered';
}

export interface StoredClient extends Partial<OAuthClient> {
  /** They hold for all of the server's connections. An administrator may set them without a client. */
  readonly overrides?: OAuthOverrides;
  /** An administrator's client has no issuer until its first use. */
  readonly issuer?: string;
  readonly redirectUri?: string;
  readonly expiresMs?: number;
}

export async function readClient(
  tx: Transaction,
  { storage }: TenantKeys,
  ref: ClientRef,
): Promise<{ client: StoredClient; revision: number } | null> {
  const row = await tx.upstreamClient.findFirst({ where: ref });
  return (
    row && {
      client: JSON.parse(storage.decrypt(row.sealed, purposeOf(ref)).toString()) as StoredClient,
      revision: row.revision,
    }
  );
}

/** An administrator may have given the server's client a new secret since the sign-in. */
export async function currentClient(
  tx: Transaction,
  keys: TenantKeys,
  { tenantId, serverId }: Omit<ClientRef, 'source'>,
  { source, client, authority }: Standing,
): Promise<OAuthClient> {
  if (source !== 'server') return client;
  const now = (await readClient(tx, keys, { tenantId, serverId, source }))?.client;
  const issuer = partyOf(authority);
  return now?.clientId === client.clientId && (now.issuer ?? issuer) === issuer
    ? { ...now, clientId: now.clientId }
    : client;
}

/** A connection's overrides stand above its server's. */
export async function overridesOf(
  tx: Transaction,
  keys: TenantKeys,
  { tenantId, serverId }: Omit<ClientRef, 'source'>,
  oauth: OAuthSpec,
): Promise<OAuthOverrides> {
  const ofServer = await readClient(tx, keys, { tenantId, serverId, source: 'server' });
  return { ...ofServer?.client.overrides, ...OAuthOverrides.parse(oauth) };
}

export async function saveClient(
  tx: Transaction,
  { storage }: TenantKeys,
  ref: ClientRef,
  client: StoredClient,
  revision: number,
): Promise<void> {
  const data = { sealed: storage.encrypt(JSON.stringify(client), purposeOf(ref)), revision };
  await tx.upstreamClient.upsert({
    where: { tenantId_serverId_source: ref },
    create: { ...ref, ...data },
    update: data,
  });
}

function purposeOf({ serverId, source }: ClientRef): string {
  return `oauth-client ${serverId} ${source}`;
}
