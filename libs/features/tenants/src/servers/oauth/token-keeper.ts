import { LIMITS, type Log, messageOf, signsIn } from '@sluice/contracts';
import type { Database, Transaction } from '@sluice/database';
import type { Egress } from '@sluice/egress';
import { type DpopKey, readChallenge, type Tokens, UpstreamFailure } from '@sluice/mcp-client';
import type { Keyring, TenantKeys } from '@sluice/secrets';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import pTimeout from 'p-timeout';
import type { OAuthServer } from '../registered-server.ts';
import { decryptAccount, lockAccount, type OAuthAccount, saveAccount, unionOf } from './oauth-account.ts';
import { renewTokens, signInNeeded } from './renew-tokens.ts';

type Held = Pick<Tokens, 'accessToken' | 'renewMs' | 'expiresMs' | 'dpopKey' | 'isBound'>;

/**
 * Has a live access token for each OAuth connection. A refresh token may work only once, so a refresh runs once in a
 * process and under the row's lock, and whoever gets the lock next finds the new token there.
 */
export class TokenKeeper {
  // A sign-in raises the connection's revision, which is in the key, so no replica goes on as the account before.
  private readonly held = new LRUCache<string, Held>({ max: 10_000 });
  private readonly flights = new Map<string, Promise<Held>>();
  // Each refresh holds a database connection while an authorization server answers.
  private readonly lockers = pLimit(LIMITS.tokenRefreshesAtOnce);

  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
    private readonly egress: Egress,
    private readonly log: Log,
  ) {}

  /** Rejects with `UpstreamFailure`. */
  async token(server: OAuthServer): Promise<string> {
    const held = this.held.get(keyOf(server));
    return (held && isBefore(held.renewMs) ? held : await this.obtain(server)).accessToken;
  }

  /** The key that the token which was just given is bound to, if any. */
  dpopKeyOf(server: OAuthServer): DpopKey | undefined {
    const held = this.held.peek(keyOf(server));
    return held?.isBound ? held.dpopKey : undefined;
  }

  /** True if there is now another token to try. */
  async refused(server: OAuthServer, token: string, { status, challenge }: UpstreamFailure): Promise<boolean> {
    if (status === 401) {
      const held = this.held.get(keyOf(server));
      if (!held || held.accessToken === token) await this.obtain(server, token);
      return true;
    }
    const { error, scopes } = readChallenge(challenge);
    if (error !== 'insufficient_scope') return false;
    const isNews = await this.bounded(server, this.remember(server, scopes));
    // A person must agree to more scopes. Under any other grant, Sluice can just ask.
    if (!isNews || server.oauth.grant === 'authorization_code') return false;
    await this.obtain(server, token);
    return true;
  }

  private obtain(server: OAuthServer, refused?: string): Promise<Held> {
    const key = `${keyOf(server)} ${refused ?? ''}`;
    const flight = this.flights.get(key) ?? this.load(server, refused).finally(() => this.flights.delete(key));
    this.flights.set(key, flight);
    // Only the wait is cut short. A refresh that has begun must store its outcome.
    return this.bounded(server, flight);
  }

  private async load(server: OAuthServer, refused: string | undefined): Promise<Held> {
    const { tenantId, id: serverId } = server;
    const stored = await this.database.withTenant(tenantId, async (tx) =>
      decryptAccount(
        await this.keysOf(tx, server),
        await tx.connectionTokens.findFirst({ where: { tenantId, serverId } }),
      ),
    );
    const found = this.settled(server, stored, refused) ?? (await this.renew(server, refused));
    if (found instanceof UpstreamFailure) {
      if (found.reason === 'unauthorized') this.held.delete(keyOf(server));
      throw found;
    }
    const { accessToken, renewMs, expiresMs, dpopKey, isBound } = found;
    const held = { accessToken, renewMs, expiresMs, dpopKey, isBound };
    this.held.set(keyOf(server), held);
    return held;
  }

  /** The outcome, if no authorization server need be asked. */
  private settled(
    server: OAuthServer,
    { tokens }: OAuthAccount,
    refused: string | undefined,
  ): Held | UpstreamFailure | undefined {
    if (!tokens) return signsIn(server.oauth) ? signInNeeded() : undefined;
    return tokens.accessToken !== refused && isBefore(tokens.renewMs) ? tokens : undefined;
  }

  private renew(server: OAuthServer, refused: string | undefined): Promise<Held | UpstreamFailure> {
    return this.locked(server, async (tx, keys, account) => {
      const outcome =
        this.settled(server, account, refused) ??
        (await renewTokens({ tx, keys, egress: this.egress, server, account }));
      const { tokens } = account;
      const isOutage = outcome instanceof UpstreamFailure && outcome.reason === 'unreachable';
      return isOutage && tokens && tokens.accessToken !== refused && isBefore(tokens.expiresMs) ? tokens : outcome;
    });
  }

  private remember(server: OAuthServer, scopes: readonly string[]): Promise<boolean> {
    return this.locked(server, async (tx, keys, account) => {
      const wantedScopes = unionOf(account.wantedScopes, scopes).slice(0, LIMITS.scopesPerConnection);
      if (wantedScopes.length === account.wantedScopes.length) return false;
      await saveAccount(tx, keys, { tenantId: server.tenantId, serverId: server.id }, { ...account, wantedScopes });
      return true;
    });
  }

  private locked<T>(
    server: OAuthServer,
    work: (tx: Transaction, keys: TenantKeys, account: OAuthAccount) => Promise<T>,
  ): Promise<T> {
    const { tenantId, id: serverId, targetRevision } = server;
    return this.lockers(() =>
      this.database.withTenant(tenantId, async (tx) => {
        const keys = await this.keysOf(tx, server);
        const account = await lockAccount(tx, keys, { tenantId, serverId });
        // What is stored now may be for another client than the one that this caller knows.
        if (!account || (await tx.server.count({ where: { tenantId, id: serverId, targetRevision } })) === 0) {
          throw new UpstreamFailure('unreachable', 'The connection has just been changed.', false);
        }
        return work(tx, keys, account);
      }),
    );
  }

  private async bounded<T>({ id: serverId }: OAuthServer, work: Promise<T>): Promise<T> {
    try {
      return await pTimeout(work, { milliseconds: LIMITS.tokenWaitMs });
    } catch (error) {
      if (error instanceof UpstreamFailure) throw error;
      this.log.warn({ serverId, error: messageOf(error) }, 'Could not get a token for a connection');
      throw new UpstreamFailure('unreachable', 'No token could be had in time.', false);
    }
  }

  private async keysOf(tx: Transaction, { tenantId: id }: OAuthServer): Promise<TenantKeys> {
    return this.keyring.keysOf(
      await tx.tenant.findUniqueOrThrow({ where: { id }, select: { id: true, dataKey: true } }),
    );
  }
}

function keyOf({ id, targetRevision }: OAuthServer): string {
  return `${id} ${targetRevision}`;
}

function isBefore(timeMs = Infinity): boolean {
  return Date.now() < timeMs;
}
