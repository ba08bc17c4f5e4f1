import type { Transaction } from '@sluice/database';
import type { Authority, CodeRequest, OAuthClient, ProviderStanding, ProviderTokens, Tokens } from '@sluice/mcp-client';
import type { TenantKeys } from '@sluice/secrets';

export type ClientSource = 'connection' | 'server' | 'document' | 'registered';

/** An issuer, and the client that Sluice is to it. A client's credentials go to no issuer but the one that they are kept with. */
export interface Standing {
  readonly authority: Authority;
  readonly client: OAuthClient;
  readonly source: ClientSource;
  /** In the enterprise-managed flow, the person signs in here and not at the issuer. */
  readonly provider?: ProviderStanding;
}

export interface SignIn extends Standing, CodeRequest {
  readonly actorId: string | null;
  readonly expiresMs: number;
}

/** All that OAuth has given one connection. */
export interface OAuthAccount {
  readonly standing?: Standing;
  readonly tokens?: Tokens;
  readonly providerTokens?: ProviderTokens;
  /** The scopes asked for before, and those that the server has challenged for since. */
  readonly wantedScopes: readonly string[];
  readonly signIn?: SignIn;
}

export interface AccountRef {
  readonly tenantId: string;
  /** The id of the connection's row. */
  readonly serverId: string;
}

export function decryptAccount(
  { storage }: TenantKeys,
  row: { serverId: string; sealed: Uint8Array } | null | undefined,
): OAuthAccount {
  return row
    ? (JSON.parse(storage.decrypt(row.sealed, `tokens ${row.serverId}`).toString()) as OAuthAccount)
    : { wantedScopes: [] };
}

/** Holds the row until the transaction ends. Undefined if the connection is gone, or no longer uses OAuth. */
export async function lockAccount(
  tx: Transaction,
  keys: TenantKeys,
  { tenantId, serverId }: AccountRef,
): Promise<OAuthAccount | undefined> {
  const [row] = await tx.$queryRaw<{ sealed: Uint8Array }[]>`
    SELECT sealed FROM connection_tokens WHERE tenant_id = ${tenantId}::uuid AND server_id = ${serverId}::uuid FOR UPDATE`;
  return row && decryptAccount(keys, { serverId, ...row });
}

export function encryptAccount({ storage }: TenantKeys, serverId: string, account: OAuthAccount): Buffer<ArrayBuffer> {
  return storage.encrypt(JSON.stringify(account), `tokens ${serverId}`);
}

export async function saveAccount(
  tx: Transaction,
  keys: TenantKeys,
  ref: AccountRef,
  account: OAuthAccount,
  stateHash?: string | null,
): Promise<void> {
  await tx.connectionTokens.updateMany({
    where: ref,
    data: { sealed: encryptAccount(keys, ref.serverId, account), stateHash },
  });
}

export function unionOf(...lists: (readonly string[] | undefined)[]): string[] {
  return [...new Set(lists.flatMap((list) => list ?? []))];
}
