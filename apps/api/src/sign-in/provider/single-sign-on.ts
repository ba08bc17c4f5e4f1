import { Injectable } from '@nestjs/common';
import { recordable } from '@sluice/audit';
import {
  admitIdentity,
  confirmedNow,
  encryptRefreshToken,
  loadProvider,
  newChallenge,
  ProviderClient,
  providerFault,
  setLapsed,
  type StoredProvider,
} from '@sluice/auth';
import { LIMITS, Problem, type ProviderVisit, type SignedIn } from '@sluice/contracts';
import { Database, type PrincipalRow } from '@sluice/database';
import { Egress } from '@sluice/egress';
import { Settings } from '@sluice/installation';
import { Keyring } from '@sluice/secrets';
import { TenantWriter } from '@sluice/tenants';
import type { Visit } from '../logins/console-request.ts';
import { authorOf, ensureLogin, Logins } from '../logins/logins.ts';
import { ChallengeCookie, type Pending } from './challenge-cookie.ts';

/** A page of the console, which passes the answer on. Its request is same-site, so both cookies can be `Strict`. */
export function redirectUriOf({ publicUrl }: Settings): string {
  return `${publicUrl}/sign-in/callback`;
}

const STALE = () =>
  new Problem('auth.invalid', 'This sign-in has expired, or was begun in another browser. Start again.');

@Injectable()
export class SingleSignOn {
  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
    private readonly keyring: Keyring,
    private readonly egress: Egress,
    private readonly settings: Settings,
    private readonly logins: Logins,
    private readonly cookie: ChallengeCookie,
  ) {}

  async begin(tenant: string, next: string, visit: Visit): Promise<ProviderVisit> {
    const tenantId = await this.logins.tenantIdOf(tenant);
    const provider = await this.providerFor(tenantId, visit);
    if (!provider) throw new Problem('resource.not_found', 'The tenant has no identity provider.');
    const challenge = newChallenge();
    try {
      const client = await ProviderClient.discover(this.egress, provider.settings);
      const url = await client.authorizationUrl(redirectUriOf(this.settings), challenge);
      this.cookie.set(visit, { ...challenge, tenantId, revision: provider.revision, next });
      return { url };
    } catch (error) {
      await this.recordFault(provider, visit, error);
      throw new Problem('service.unavailable', "The tenant's identity provider cannot be reached. Try again shortly.");
    }
  }

  async finish(query: string, visit: Visit): Promise<SignedIn> {
    const pending = this.cookie.take(visit);
    const provider = pending && (await this.providerFor(pending.tenantId, visit));
    if (!pending || provider?.revision !== pending.revision) throw STALE();
    const { tenantId, settings } = provider;
    const { claims, subject, refreshToken } = await this.redeem(provider, query, pending, visit);

    const { issuer } = settings;
    const { principal, refusal } = await admitIdentity(
      this.writer,
      this.database,
      tenantId,
      issuer,
      claims,
      settings,
      visit.request.ip,
    );
    const detail = { method: 'provider', issuer, subject: recordable(subject) };
    if (refusal) {
      await this.logins.recordFailure(tenantId, visit, refusal.code, detail);
      throw new Problem('permission.denied', refusal.message);
    }
    await this.logins.openSession(
      principal,
      await this.confirm(provider, principal, refreshToken, visit),
      visit,
      detail,
    );
    return { next: pending.next };
  }

  private async providerFor(tenantId: string, visit: Visit): Promise<StoredProvider | null> {
    await this.logins.takeTry(tenantId, visit, `provider/${visit.request.ip}`, LIMITS.providerSignInsPerMinute);
    return this.database.withTenant(tenantId, (tx) => loadProvider(tx, this.keyring, tenantId));
  }

  private async redeem(provider: StoredProvider, query: string, pending: Pending, visit: Visit) {
    try {
      const client = await ProviderClient.discover(this.egress, provider.settings);
      const tokens = await client.redeem(
        Object.assign(new URL(redirectUriOf(this.settings)), { search: query }),
        pending,
      );
      // The library insists on an ID token when a nonce is expected.
      const subject = tokens.claims()!.sub;
      return { claims: (await client.claimsOf(tokens, subject))!, subject, refreshToken: tokens.refresh_token };
    } catch (error) {
      await this.recordFault(provider, visit, error);
      throw new Problem('auth.invalid', "The identity provider did not sign you in. The tenant's audit log says why.");
    }
  }

  private recordFault({ tenantId, settings }: StoredProvider, visit: Visit, error: unknown): Promise<void> {
    const detail = { method: 'provider', issuer: settings.issuer, error: recordable(providerFault(error)) };
    return this.logins.recordFailure(tenantId, visit, 'identity.failed', detail);
  }

  /** Gives the id of the person's login. */
  private async confirm(
    provider: StoredProvider,
    principal: PrincipalRow,
    token: string | undefined,
    visit: Visit,
  ): Promise<string> {
    const { tenantId, revision } = provider;
    const person = { tenantId, principalId: principal.id };
    const renewal = token
      ? { refreshToken: encryptRefreshToken(provider, principal.id, token) }
      : { refreshToken: null, dueAt: null };
    const data = { ...confirmedNow(provider), ...renewal };
    // First and by itself, so that there is never a login that nothing will check.
    await this.database.withTenant(tenantId, (tx) =>
      tx.confirmation.upsert({ where: { tenantId_principalId: person }, create: { ...person, ...data }, update: data }),
    );
    return this.writer.change(tenantId, authorOf(principal, visit), async (scope) => {
      const { tx } = scope;
      const stands =
        (await tx.identityProvider.count({ where: { tenantId, revision } })) &&
        (await tx.confirmation.count({ where: person }));
      if (!stands) throw STALE();
      await setLapsed(scope, [principal.id], false);
      return ensureLogin(scope, principal);
    });
  }
}
