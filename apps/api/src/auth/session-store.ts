import { Injectable } from '@nestjs/common';
import { appendInTransaction, type Author, type Draft, newDraft } from '@sluice/audit';
import { LIMITS } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { hashSecret, newSecret, tenantOfSecret } from '@sluice/secrets';
import { type Operator, OPERATOR_TENANT, OperatorTokens } from '@sluice/tenants';

/** Whom a session or a link stands for. */
export type Holder = Operator | { readonly tenantId: string; readonly keyId: string };

type Kind = 'session' | 'link';

/** Only hashes are stored. A session ends with its key, or with the operator's token that opened it. */
@Injectable()
export class SessionStore {
  constructor(
    private readonly database: Database,
    private readonly operators: OperatorTokens,
  ) {}

  async open(
    kind: Kind,
    holder: Holder,
    author: Author,
    detail?: Draft['detail'],
  ): Promise<{ secret: string; expiresAt: Date }> {
    const tenantId = 'digest' in holder ? OPERATOR_TENANT.id : holder.tenantId;
    const secret = newSecret(kind, tenantId);
    const expiresAt = new Date(Date.now() + (kind === 'link' ? LIMITS.signInLinkMs : LIMITS.sessionMs));
    const standsFor = 'digest' in holder ? { tokenDigest: holder.digest } : { keyId: holder.keyId };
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
      return this.operators.byDigest(row.tokenDigest);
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
