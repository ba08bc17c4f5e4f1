import { Injectable } from '@nestjs/common';
import { SYSTEM } from '@sluice/audit';
import {
  admitIdentity,
  confirmedNow,
  decryptRefreshToken,
  encryptRefreshToken,
  isOfAllowedDomain,
  loadProvider,
  ProviderClient,
  setLapsed,
  type StoredProvider,
} from '@sluice/auth';
import { LIMITS } from '@sluice/contracts';
import { Database, type Transaction } from '@sluice/database';
import { Egress } from '@sluice/egress';
import { Keyring } from '@sluice/secrets';
import { TenantWriter } from '@sluice/tenants';

export interface Person {
  readonly tenantId: string;
  readonly principalId: string;
}

/** Every write names the token that was read, so an answer counts for nothing once its person has signed in anew. */
type Held = Person & { readonly refreshToken: Uint8Array<ArrayBuffer> };

/** Asks the provider about one person. A failure throws, and the end of the lease is then the retry. */
@Injectable()
export class ProviderCheck {
  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
    private readonly keyring: Keyring,
    private readonly egress: Egress,
  ) {}

  async run(person: Person): Promise<void> {
    const { tenantId, principalId } = person;
    const leased = await this.database.withTenant(tenantId, (tx) => this.lease(tx, person));
    if (!leased) return;
    const { provider, subject } = leased;
    const { settings } = provider;
    let held: Held = { ...person, refreshToken: leased.refreshToken };

    const client = await ProviderClient.discover(this.egress, settings);
    const tokens = await client.refresh(decryptRefreshToken(provider, principalId, held.refreshToken));
    if (!tokens) return this.revoke(held, 'identity.refused');
    if (tokens.refresh_token) {
      // The new token is stored before anything else can fail, since the old one may now be spent.
      const data = { refreshToken: encryptRefreshToken(provider, principalId, tokens.refresh_token) };
      await this.database.withTenant(tenantId, (tx) => tx.confirmation.updateMany({ where: held, data }));
      held = { ...held, ...data };
    }

    const claims = await client.claimsOf(tokens, subject);
    if (claims && !isOfAllowedDomain(claims, settings)) return this.revoke(held, 'identity.domain');
    if (!(await this.database.withTenant(tenantId, (tx) => tx.confirmation.count({ where: held })))) return;
    if (claims) await admitIdentity(this.writer, this.database, tenantId, settings.issuer, claims, settings, null);
    await this.confirm(held, provider);
  }

  /** One replica wins the update. Its lease is longer than all the requests of a check can take. */
  private async lease(tx: Transaction, person: Person) {
    const [row] = await tx.confirmation.updateManyAndReturn({
      where: { ...person, dueAt: { lte: new Date() } },
      data: { dueAt: new Date(Date.now() + LIMITS.recheckRetryMs) },
    });
    if (!row?.refreshToken) return undefined;
    const provider = await loadProvider(tx, this.keyring, person.tenantId);
    const identity = await tx.identity.findFirst({ where: person });
    return provider && identity && { provider, subject: identity.subject, refreshToken: row.refreshToken };
  }

  private async confirm(held: Held, provider: StoredProvider): Promise<void> {
    const { tenantId, principalId } = held;
    const update = async (tx: Transaction) =>
      (await tx.confirmation.updateMany({ where: held, data: confirmedNow(provider) })).count > 0;
    // Most checks change nothing that a gateway holds, and so leave the tenant's version alone.
    const mustResume = await this.database.withTenant(
      tenantId,
      async (tx) =>
        (await update(tx)) && (await tx.principal.count({ where: { tenantId, id: principalId, lapsed: true } })) > 0,
    );
    if (mustResume) await this.writer.change(tenantId, SYSTEM, (scope) => setLapsed(scope, [principalId], false));
  }

  /** The person stays lapsed, so that a key made for them later works only once the provider has let them in again. */
  private revoke(held: Held, reason: string): Promise<void> {
    const { tenantId, principalId } = held;
    return this.writer.change(tenantId, SYSTEM, async (scope) => {
      const { tx } = scope;
      const data = { refreshToken: null, dueAt: null, lapsesAt: null };
      if ((await tx.confirmation.updateMany({ where: held, data })).count === 0) return;
      const where = { tenantId, principalId };
      const { issuer, subject, principal } = await tx.identity.findFirstOrThrow({
        where,
        include: { principal: true },
      });
      await tx.key.deleteMany({ where });
      await setLapsed(scope, [principalId], true);
      scope.record('auth.removed', { target: `principals/${principal.name}`, detail: { issuer, subject, reason } });
    });
  }
}
