import { appendInTransaction, newDraft, SYSTEM } from '@sluice/audit';
import { signsIn } from '@sluice/contracts';
import type { Transaction } from '@sluice/database';
import type { Egress } from '@sluice/egress';
import {
  discoverAuthority,
  EnterpriseProvider,
  Issuer,
  OAuthFault,
  partyOf,
  quoted,
  type Tokens,
  UpstreamFailure,
} from '@sluice/mcp-client';
import type { TenantKeys } from '@sluice/secrets';
import type { OAuthServer } from '../registered-server.ts';
import { type OAuthAccount, saveAccount, unionOf } from './oauth-account.ts';
import { clientOf, obtainUnattended } from './obtain-tokens.ts';
import { currentClient, overridesOf, readClient } from './upstream-clients.ts';

/** A transaction that holds the account's row. */
export interface Renewal {
  readonly tx: Transaction;
  readonly keys: TenantKeys;
  readonly egress: Egress;
  readonly server: OAuthServer;
  readonly account: OAuthAccount;
}

/** With these, an identity provider says that this person's sign-in, or their leave to use the server, has ended. */
const ENDED_AT_PROVIDER = new Set([
  'invalid_grant',
  'invalid_request',
  'invalid_target',
  'invalid_client',
  'access_denied',
]);

export function signInNeeded(): UpstreamFailure {
  return new UpstreamFailure('unauthorized', 'The account needs a sign-in.', false);
}

/** A failure is a value, so that the record of a refusal commits. */
export async function renewTokens(renewal: Renewal): Promise<Tokens | UpstreamFailure> {
  const asClient = !signsIn(renewal.server.oauth);
  try {
    return await (asClient ? obtainAsClient(renewal) : refresh(renewal));
  } catch (error) {
    if (!(error instanceof OAuthFault)) throw error;
    const refused = asClient && error.refusal !== undefined;
    return new UpstreamFailure(refused ? 'unauthorized' : 'unreachable', error.message, false);
  }
}

async function obtainAsClient(renewal: Renewal): Promise<Tokens> {
  const { tx, keys, egress, server, account } = renewal;
  const { oauth } = server;
  const authority = await discoverAuthority(egress, server.target, await overridesOf(tx, keys, server, oauth));
  requireSameIssuer(account.standing && partyOf(account.standing.authority), partyOf(authority));
  const scopes = unionOf(oauth.scopes ?? authority.scopes, account.wantedScopes);
  const tokens = await obtainUnattended(egress, oauth, authority, scopes, account.tokens);
  await save(renewal, { standing: { authority, client: clientOf(oauth), source: 'connection' }, tokens });
  return tokens;
}

export function requireSameIssuer(known: string | undefined, found: string): void {
  if (known === undefined || known === found) return;
  const named = (party: string) => party.split(' at ').map(quoted).join(' at ');
  throw new OAuthFault(
    `The server now names another authorization server, ${named(found)}. This client is for ${named(known)}. Set a new client.`,
  );
}

/** The provider is asked anew for each token, so that its administrator's rules hold without anyone signing in again. */
async function askProviderAgain(renewal: Renewal, issuer: Issuer): Promise<Tokens | UpstreamFailure> {
  const { standing, tokens: held, wantedScopes } = renewal.account;
  const provider = new EnterpriseProvider(renewal.egress, standing!.provider!);
  const scopes = unionOf(held!.scopes, wantedScopes);
  let providerTokens = renewal.account.providerTokens!;
  let assertion: string;
  try {
    const { idToken, refreshToken } = providerTokens;
    if (refreshToken) providerTokens = await provider.refresh({ idToken, refreshToken });
    // The new refresh token is stored before anything else can fail, since the old one may now be spent.
    await save(renewal, { providerTokens });
    assertion = await provider.assertionFor(standing!.authority, providerTokens.idToken, scopes);
  } catch (error) {
    if (error instanceof OAuthFault && ENDED_AT_PROVIDER.has(error.refusal ?? ''))
      return signOut(renewal, error.refusal!);
    throw error;
  }
  const tokens = await issuer.byAssertion(assertion, scopes);
  await save(renewal, { providerTokens, tokens });
  return tokens;
}

async function refresh(renewal: Renewal): Promise<Tokens | UpstreamFailure> {
  const { standing, tokens: held } = renewal.account;
  if (!standing || !held) return signInNeeded();
  try {
    const client = await currentClient(renewal.tx, renewal.keys, renewal.server, standing);
    const issuer = new Issuer(renewal.egress, standing.authority, client, held);
    if (standing.provider) return await askProviderAgain(renewal, issuer);
    if (!held.refreshToken) return await signOut(renewal, 'no_refresh_token');
    const tokens = await issuer.refresh(held.refreshToken, held.scopes);
    await save(renewal, { tokens });
    return tokens;
  } catch (error) {
    const refusal = error instanceof OAuthFault ? error.refusal : undefined;
    // A wrong secret of a client set by hand can be mended without anyone signing in again.
    const forgotten = refusal === 'invalid_client' && standing.source === 'registered';
    if (forgotten) await forgetRegistration(renewal, standing.client.clientId);
    if (forgotten || refusal === 'invalid_grant' || refusal === 'access_denied') return signOut(renewal, refusal);
    throw error;
  }
}

async function forgetRegistration({ tx, keys, server }: Renewal, clientId: string): Promise<void> {
  const where = { tenantId: server.tenantId, serverId: server.serverId, source: 'registered' } as const;
  if ((await readClient(tx, keys, where))?.client.clientId === clientId) await tx.upstreamClient.deleteMany({ where });
}

async function signOut(renewal: Renewal, reason: string): Promise<UpstreamFailure> {
  const { tenantId, name: server, connection } = renewal.server;
  await save(renewal, { tokens: undefined, providerTokens: undefined });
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
