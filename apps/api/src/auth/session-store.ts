import { Injectable } from '@nestjs/common';
import { appendInTransaction, type Author, type Draft, newDraft } from '@sluice/audit';
import { LIMITS } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Settings } from '@sluice/runtime';
import { hashSecret, Keyring, newSecret, tenantOfSecret } from '@sluice/secrets';
import { OPERATOR_TENANT } from '@sluice/tenancy';

/** Whom a session or a link stands for. */
export type Holder = 'operator' | { readonly tenantId: string; readonly keyId: string };

type Kind = 'session' | 'link';

/** Only hashes are stored. A session ends with its key, or when the operator's token changes. */
@Injectable()
export class SessionStore {
  private readonly tokenDigest: string;

  constructor(
    private readonly database: Database,
    settings: Settings,
    keyring: Keyring,
  ) {
    this.tokenDigest = keyring.installationKey('sessions').digest(settings.operatorToken);
  }

  async open(
    kind: Kind,
    holder: Holder,
    author: Author,
    detail?: Draft['detail'],
  ): Promise<{ secret: string; expiresAt: Date }> {
    const tenantId = holder === 'operator' ? OPERATOR_TENANT.id : holder.tenantId;
    const secret = newSecret(kind, tenantId);
    const expiresAt = new Date(Date.now() + (kind === 'link' ? LIMITS.signInLinkMs : LIMITS.sessionMs));
    const standsFor = holder === 'operator' ? { tokenDigest: this.tokenDigest } : { keyId: holder.keyId };
    await this.database.withTenant(tenantId, async (tx) => {
      await tx.session.deleteMany({ where: { tenantId, expiresAt: { lt: new Date() } } });
      await tx.session.create({
        data: { tenantId, hash: hashSecret(secret), isLink: kind === 'link', expiresAt, ...standsFor },
      });
      await appendInTransaction(tx, tenantId, [
        { ...newDraft(kind === 'link' ? 'auth.link' : 'auth.signin', author), outcome: 'ok', detail },
      ]);
    });
    return { secret, expiresAt };
  }

  /** Looking at a link uses it up. */
  async holderOf(kind: Kind, secret: string): Promise<Holder | undefined> {
    const tenantId = tenantOfSecret(kind, secret);
    if (!tenantId) return undefined;
    const where = { tenantId, hash: hashSecret(secret), isLink: kind === 'link', expiresAt: { gt: new Date() } };
    return this.database.withTenant(tenantId, async (tx) => {
      const row = await tx.session.findFirst({ where });
      if (!row || (row.isLink && (await tx.session.deleteMany({ where })).count === 0)) return undefined;
      if (row.keyId) return { tenantId, keyId: row.keyId };
      return row.tokenDigest === this.tokenDigest ? 'operator' : undefined;
    });
  }

  async close(secret: string, author: Author): Promise<void> {
    const tenantId = tenantOfSecret('session', secret);
    if (!tenantId) return;
    await this.database.withTenant(tenantId, async (tx) => {
      const { count } = await tx.session.deleteMany({ where: { tenantId, hash: hashSecret(secret) } });
      if (count > 0) await appendInTransaction(tx, tenantId, [{ ...newDraft('auth.signout', author), outcome: 'ok' }]);
    });
  }
}
