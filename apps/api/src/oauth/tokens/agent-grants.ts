import { LIMITS } from '@sluice/contracts';
import type { Settings } from '@sluice/installation';
import { credentialOfToken, decryptToken, type HeldKey, isUsable, type Snapshot } from '@sluice/tenants';
import { errors, type KoaContextWithOIDC, type Provider } from 'oidc-provider';
import { endpointOf, scopesIn } from '../realm/audience.ts';
import type { Realm } from '../realm/realm.ts';
import { TOKEN_EXCHANGE } from '../storage/adapters.ts';
import { issueToken } from './issue-token.ts';

const ACCESS_TOKEN = 'urn:ietf:params:oauth:token-type:access_token';

type Scopes = readonly string[] | undefined;

/** The two grant types of agents' clients. The library has authenticated the client by the time that either runs. */
export function addAgentGrants(provider: Provider, realm: Realm, settings: Settings): void {
  async function clientCredentials(ctx: KoaContextWithOIDC): Promise<void> {
    const { scope, resource } = ctx.oidc.params!;
    const snapshot = await realm.current();
    const client = agentClientOf(ctx, snapshot);
    const endpoint = resource === undefined ? undefined : endpointOf(resource, snapshot, settings);
    ctx.body = await issueToken(ctx, realm, snapshot, {
      keyId: client.id,
      scopes: within(scope, snapshot, scopesOf(client)),
      endpoint,
    });
  }

  /** RFC 8693. The new token has no more scope, audience or life than the old, and ends with it. */
  async function exchange(ctx: KoaContextWithOIDC): Promise<void> {
    const {
      subject_token: token,
      subject_token_type: type,
      requested_token_type: wanted = ACCESS_TOKEN,
      scope,
      ...target
    } = ctx.oidc.params!;
    const snapshot = await realm.current();
    const client = agentClientOf(ctx, snapshot);
    if (typeof token !== 'string' || type !== ACCESS_TOKEN || wanted !== ACCESS_TOKEN) {
      throw new errors.InvalidRequest(`give subject_token, and ${ACCESS_TOKEN} as its type`);
    }
    const subject = decryptToken(snapshot.keys, token);
    const credential = subject && credentialOfToken(subject, snapshot);
    if (!subject || !credential || !isUsable(credential, Date.now()))
      throw new errors.InvalidGrant('the subject token is not valid');
    if (subject.ids.length > LIMITS.tokenExchanges)
      throw new errors.InvalidRequest('the subject token has been exchanged too often');

    const resource = target.resource ?? target.audience;
    const endpoint = resource === undefined ? subject.endpoint : endpointOf(resource, snapshot, settings);
    if (subject.endpoint !== undefined && endpoint !== subject.endpoint)
      throw new errors.InvalidTarget('the subject token is for one endpoint only');

    const own = scopesOf(client);
    const scopes = within(scope, snapshot, credential.scopeNames?.filter((name) => own?.includes(name) ?? true) ?? own);
    const answer = await issueToken(ctx, realm, snapshot, {
      ...subject,
      wholeGrant: false,
      actorKeyIds: [...subject.actorKeyIds, client.id],
      scopes,
      endpoint,
    });
    ctx.body = { ...answer, issued_token_type: ACCESS_TOKEN };
  }

  provider.registerGrantType('client_credentials', clientCredentials, ['scope', 'resource']);
  provider.registerGrantType(TOKEN_EXCHANGE, exchange, [
    'subject_token',
    'subject_token_type',
    'requested_token_type',
    'scope',
    'resource',
    'audience',
  ]);
}

function agentClientOf(ctx: KoaContextWithOIDC, { heldKeys }: Snapshot): HeldKey {
  const key = heldKeys.get(ctx.oidc.client!.clientId);
  if (key?.kind !== 'client')
    throw new errors.UnauthorizedClient("only a principal's own client may use this grant type");
  return key;
}

function scopesOf(key: HeldKey): Scopes {
  return key.scoped ? key.scopes : undefined;
}

/** A token gets all the scopes that are allowed, unless fewer were asked for. */
function within(asked: unknown, { rules }: Snapshot, allowed: Scopes): Scopes {
  const names = scopesIn(asked);
  const beyond = names.find((name) => !rules.scopes.has(name) || allowed?.includes(name) === false);
  if (beyond !== undefined) throw new errors.InvalidScope('the scope is more than may be given', beyond);
  return names.length > 0 ? names : allowed;
}
