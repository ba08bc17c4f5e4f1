import { hash, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { loadProvider } from '@sluice/auth';
import { type Connection, LIMITS, Problem, signsIn } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Egress } from '@sluice/egress';
import { Settings } from '@sluice/installation';
import { discoverAuthority, isHttpTarget, OAuthFault, redirectUriOf } from '@sluice/mcp-client';
import { Keyring, type TenantKeys } from '@sluice/secrets';
import {
  connectionNameOf,
  decryptAccount,
  decryptServerSecrets,
  IndexRequests,
  lockAccount,
  overridesOf,
  saveAccount,
  type SignIn,
  TenantWriter,
  touchCatalog,
  unionOf,
} from '@sluice/tenants';
import type { Actor } from '../../auth/actor.ts';
import { readTenant } from '../../auth/read-tenant.ts';
import { restartListing } from '../../servers/targets/retarget.ts';
import {
  aboutConnection,
  type ConnectionRef,
  type ConnectionRow,
  isOwn,
  locateConnection,
  presentConnection,
  requireOwnOr,
  WITH_RELATIONS,
} from '../accounts/connection-rows.ts';
import { choosesAccount } from './choose-account.ts';
import { ClientChooser } from './client-chooser.ts';
import { finishSignIn, providerFor, type SignedIn, signInUrl } from './sign-in-steps.ts';

/** The code flow, from the URL that a person is sent to until their tokens are stored. */
@Injectable()
export class AuthorizationsService {
  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
    private readonly keyring: Keyring,
    private readonly egress: Egress,
    private readonly settings: Settings,
    private readonly clients: ClientChooser,
    private readonly indexRequests: IndexRequests,
  ) {}

  async begin(caller: Actor, ref: ConnectionRef): Promise<{ url: string }> {
    requireMaySignIn(caller, ref.owner);
    const tenantId = caller.tenant.id;
    const keys = this.keyring.keysOf(await readTenant(this.database, caller));
    const { server, row } = await this.database.readTenant(tenantId, (tx) => locateConnection(tx, tenantId, ref));
    if (!row) throw Problem.notFound('connection', ref.name);
    const { oauth, target } = decryptServerSecrets(keys, row);
    if (!oauth || !signsIn(oauth) || !isHttpTarget(target)) {
      throw new Problem('connection.unsupported', 'Nobody signs in to this connection: it does not use the code flow.');
    }

    const known = decryptAccount(keys, row.tokens);
    const [overrides, mayChoose] = await this.database.readTenant(
      tenantId,
      async (tx) =>
        [
          await overridesOf(tx, keys, { tenantId, serverId: server.id }, oauth),
          await choosesAccount(tx, keys, row, known, caller),
        ] as const,
    );
    const provider = await providerFor(oauth, this.egress, () =>
      this.database.readTenant(tenantId, (tx) => loadProvider(tx, this.keyring, tenantId)),
    ).catch(asProblem);
    const authority = await discoverAuthority(this.egress, target, overrides).catch(asProblem);
    const scopes = unionOf(oauth.scopes ?? authority.scopes, known.tokens?.scopes, known.wantedScopes);
    const signIn: SignIn = {
      ...(await this.clients
        .choose({ keys, tenantId, serverId: server.id, oauth, authority, scopes, before: known.standing })
        .catch(asProblem)),
      provider,
      authority,
      redirectUri: redirectUriOf(this.settings.publicUrl),
      state: `${caller.tenant.name}.${randomBytes(32).toString('base64url')}`,
      verifier: randomBytes(32).toString('base64url'),
      scopes,
      choosesAccount: mayChoose,
      actorId: caller.actor.id,
      expiresMs: Date.now() + LIMITS.connectionSignInMs,
    };
    const url = await signInUrl(this.egress, signIn).catch(asProblem);
    await this.database.withTenant(tenantId, async (tx) => {
      const account = await lockAccount(tx, keys, { tenantId, serverId: row.id });
      const unchanged = await tx.server.count({ where: { tenantId, id: row.id, targetRevision: row.targetRevision } });
      if (!account || !unchanged) throw changedMeanwhile();
      await saveAccount(tx, keys, { tenantId, serverId: row.id }, { ...account, signIn }, hash('sha256', signIn.state));
    });
    return { url };
  }

  async finish(caller: Actor, query: URLSearchParams): Promise<Connection> {
    const keys = this.keyring.keysOf(await readTenant(this.database, caller));
    const { row, signIn } = await this.take(caller, keys, query.get('state') ?? '');
    const signedIn = await finishSignIn(this.egress, signIn, query).catch(asProblem);
    const connection = await this.store(caller, keys, row, signIn, signedIn);
    this.indexRequests.enqueue({ tenantId: row.tenantId, serverId: row.id });
    return connection;
  }

  /** Anyone else's attempt leaves the sign-in as it was, so that it can neither finish nor spoil it. */
  private take(caller: Actor, keys: TenantKeys, state: string): Promise<{ row: ConnectionRow; signIn: SignIn }> {
    const tenantId = caller.tenant.id;
    return this.database.withTenant(tenantId, async (tx) => {
      const row = await tx.server.findFirst({
        where: { tenantId, tokens: { stateHash: hash('sha256', state) } },
        include: WITH_RELATIONS,
      });
      const account = row && (await lockAccount(tx, keys, { tenantId, serverId: row.id }));
      const signIn = account?.signIn;
      if (!row || !account || signIn?.state !== state || signIn.expiresMs < Date.now()) {
        throw new Problem('resource.not_found', 'This sign-in has expired, or was finished already. Begin it again.');
      }
      if (signIn.actorId !== caller.actor.id)
        throw new Problem('permission.denied', 'Someone else began this sign-in.');
      requireMaySignIn(caller, row.owner?.name);
      await saveAccount(tx, keys, { tenantId, serverId: row.id }, { ...account, signIn: undefined }, null);
      return { row, signIn };
    });
  }

  /** The person may have signed in to another account, so the connection gets a new revision, new sessions and a new list. */
  private store(
    caller: Actor,
    keys: TenantKeys,
    row: ConnectionRow,
    { authority, client, source, provider, scopes }: SignIn,
    { tokens, providerTokens }: SignedIn,
  ): Promise<Connection> {
    const { tenantId, id } = row;
    return this.writer.change(tenantId, caller, async (scope) => {
      const { tx, version } = scope;
      const where = { tenantId, id };
      const { count } = await tx.server.updateMany({
        where: { ...where, targetRevision: row.targetRevision },
        data: { targetRevision: version },
      });
      if (count === 0) throw changedMeanwhile();
      await saveAccount(
        tx,
        keys,
        { tenantId, serverId: id },
        { standing: { authority, client, source, provider }, tokens, providerTokens, wantedScopes: scopes },
        null,
      );
      await restartListing(scope, row);
      await touchCatalog(scope, row.parentId!);
      scope.record('admin.connection.sign_in', {
        ...aboutConnection({ server: row.parent!.name, name: connectionNameOf(row), owner: row.owner?.name }),
        detail: { issuer: authority.metadata.issuer, scopes: [...tokens.scopes] },
      });
      return presentConnection(keys, await tx.server.findFirstOrThrow({ where, include: WITH_RELATIONS }));
    });
  }
}

function requireMaySignIn(caller: Actor, owner: string | undefined): void {
  if (owner === undefined) requireOwnOr('servers:write', caller, owner);
  else if (!isOwn(caller, owner))
    throw new Problem('permission.denied', 'Only its owner can sign in to a personal connection.');
}

function changedMeanwhile(): Problem {
  return new Problem('authorization.failed', 'The connection was changed meanwhile. Begin the sign-in again.');
}

function asProblem(error: unknown): never {
  throw error instanceof OAuthFault ? new Problem('authorization.failed', error.message) : error;
}
