import { appendInTransaction, newDraft, SYSTEM } from '@sluice/audit';
import type { Transaction } from '@sluice/database';
import type { Egress } from '@sluice/egress';
import { discoverAuthority, Issuer, OAuthFault, type Tokens, UpstreamFailure } from '@sluice/mcp-client';
import type { TenantKeys } from '@sluice/secrets';
import type { OAuthServer } from '../registered-server.ts';
import { type OAuthAccount, saveAccount, unionOf } from './oauth-account.ts';
import { currentClient, readClient } from './upstream-clients.ts';

/** A transaction that holds the account's row. */
export interface Renewal {
  readonly tx: Transaction;
  readonly keys: TenantKeys;
  readonly egress: Egress;
  readonly server: OAuthServer;
  readonly account: OAuthAccount;
}

const ABOUT_THE_CLIENT = new Set([
  'invalid_client',
  'invalid_grant',
  'unauthorized_client',
  'invalid_scope',
  'invalid_target',
]);

export function signInNeeded(): UpstreamFailure {
  return new UpstreamFailure('unauthorized', 'The account needs a sign-in.', false);
}

/** A failure is a value, so that the record of a refusal commits. */
export async function renewTokens(renewal: Renewal): Promise<Tokens | UpstreamFailure> {
  const asClient = renewal.server.oauth.grant === 'client_credentials';
  try {
    return await (asClient ? obtainAsClient(renewal) : refresh(renewal));
  } catch (error) {
    if (!(error instanceof OAuthFault)) throw error;
    const refused = asClient && ABOUT_THE_CLIENT.has(error.refusal ?? '');
    return new UpstreamFailure(refused ? 'unauthorized' : 'unreachable', error.message, false);
  }
}

async function obtainAsClient(renewal: Renewal): Promise<Tokens> {
  const { egress, server, account } = renewal;
  const authority = await discoverAuthority(egress, server.target);
  requireSameIssuer(account.standing?.authority.metadata.issuer, authority.metadata.issuer);
  const client = { ...server.oauth, clientId: server.oauth.clientId! };
  const tokens = await new Issuer(egress, authority, client).asClient(
    unionOf(server.oauth.scopes ?? authority.scopes, account.wantedScopes),
  );
  await save(renewal, { standing: { authority, client, source: 'connection' }, tokens });
  return tokens;
}

export function requireSameIssuer(known: string | undefined, found: string): void {
  if (known === undefined || known === found) return;
  throw new OAuthFault(
    'The server now names another authorization server than the one that this client is for. Set a new client.',
  );
}

async function refresh(renewal: Renewal): Promise<Tokens | UpstreamFailure> {
  const { standing, tokens: held } = renewal.account;
  if (!standing || !held) return signInNeeded();
  if (!held.refreshToken) return signOut(renewal, 'no_refresh_token');
  try {
    const issuer = new Issuer(
      renewal.egress,
      standing.authority,
      await currentClient(renewal.tx, renewal.keys, renewal.server, standing),
    );
    const tokens = await issuer.refresh(held.refreshToken, held.scopes);
    await save(renewal, { tokens });
    return tokens;
  } catch (error) {
    const refusal = error instanceof OAuthFault ? error.refusal : undefined;
    // A wrong secret of a client set by hand can be mended without anyone signing in again.
    const forgotten = refusal === 'invalid_client' && standing.source === 'registered';
    if (forgotten) await forgetRegistration(renewal, standing.client.clientId);
    if (forgotten || refusal === 'invalid_grant') return signOut(renewal, refusal);
    throw error;
  }
}

async function forgetRegistration({ tx, keys, server }: Renewal, clientId: string): Promise<void> {
  const where = { tenantId: server.tenantId, serverId: server.serverId, source: 'registered' } as const;
  if ((await readClient(tx, keys, where))?.client.clientId === clientId) await tx.upstreamClient.deleteMany({ where });
}

async function signOut(renewal: Renewal, reason: string): Promise<UpstreamFailure> {
  const { tenantId, name: server, connection } = renewal.server;
  await save(renewal, { tokens: undefined });
  await appendInTransaction(renewal.tx, tenantId, [
    {
      ...newDraft('connection.signed_out', SYSTEM),
      target: `servers/${server}/connections/${connection!.name}`,
      server,
      connection: connection!.name,
      outcome: 'error',
      detail: { reason, ownerId: connection!.ownerId },
    },
  ]);
  return signInNeeded();
}

function save({ tx, keys, server, account }: Renewal, change: Partial<OAuthAccount>): Promise<void> {
  return saveAccount(tx, keys, { tenantId: server.tenantId, serverId: server.id }, { ...account, ...change });
}
