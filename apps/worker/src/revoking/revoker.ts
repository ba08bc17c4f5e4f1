import { Injectable } from '@nestjs/common';
import { appendInTransaction, type Draft, newDraft, SYSTEM } from '@sluice/audit';
import { LIMITS, messageOf } from '@sluice/contracts';
import { Database, type Transaction } from '@sluice/database';
import { Egress } from '@sluice/egress';
import { Logger } from '@sluice/installation';
import { describeIssuer, Issuer, OAuthFault, type Tokens } from '@sluice/mcp-client';
import { backoffMs, type TenantJob } from '@sluice/scheduling';
import { Keyring } from '@sluice/secrets';
import { currentClient, decryptAccount, type Standing } from '@sluice/tenants';

const AT_ONCE = 10;
/** A claim lasts longer than an attempt can take, so that no other worker makes the same one. */
const CLAIM_MS = 120_000;

interface Ref {
  readonly tenantId: string;
  readonly id: string;
}

interface Claim {
  readonly name: string;
  readonly attempts: number;
  readonly standing: Standing;
  readonly tokens: Tokens;
}

/** Revokes at their issuer the tokens of connections that are gone, however they went. */
@Injectable()
export class Revoker implements TenantJob<Ref> {
  readonly name = 'Looking for tokens to revoke';
  readonly pauseMs = 1000;
  private readonly running = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
    private readonly egress: Egress,
    private readonly log: Logger,
  ) {}

  findDue(): Promise<Ref[]> {
    return this.database.across.revocationsDue(AT_ONCE - this.running.size);
  }

  runFor(ref: Ref): void {
    this.running.add(ref.id);
    this.settle(ref)
      .catch((error) => this.log.error({ ...ref, error: messageOf(error) }, 'Revoking tokens failed'))
      .finally(() => this.running.delete(ref.id));
  }

  private async settle(where: Ref): Promise<void> {
    const claim = await this.database.withTenant(where.tenantId, (tx) => this.claim(tx, where));
    if (!claim) return;
    const fault = await this.revoke(claim);
    await this.database.withTenant(where.tenantId, async (tx) => {
      if (fault && !fault.refusal && claim.attempts < LIMITS.revocationAttempts) {
        const dueAt = new Date(Date.now() + backoffMs(claim.attempts, { firstMs: 1000, maxMs: Infinity }));
        await tx.revocation.updateMany({ where, data: { dueAt } });
        return;
      }
      await tx.revocation.deleteMany({ where });
      await appendInTransaction(tx, where.tenantId, [recordOf(claim, fault)]);
    });
  }

  private async claim(tx: Transaction, where: Ref): Promise<Claim | undefined> {
    const [row] = await tx.revocation.updateManyAndReturn({
      where: { ...where, dueAt: { lte: new Date() } },
      data: { attempts: { increment: 1 }, dueAt: new Date(Date.now() + CLAIM_MS) },
    });
    if (!row) return undefined;
    const keys = this.keyring.keysOf(await tx.tenant.findUniqueOrThrow({ where: { id: where.tenantId } }));
    const { standing, tokens } = decryptAccount(keys, { serverId: row.connectionId, sealed: row.sealed });
    if (standing && tokens)
      return { ...row, tokens, standing: { ...standing, client: await currentClient(tx, keys, row, standing) } };
    await tx.revocation.deleteMany({ where });
    return undefined;
  }

  private async revoke({ standing: { authority, client }, tokens }: Claim): Promise<OAuthFault | undefined> {
    try {
      // The issuer may have come to offer revocation since the sign-in.
      const { metadata: known, foundAt, overrides, unpublished } = authority;
      const { metadata } =
        known.revocation_endpoint || unpublished
          ? authority
          : await describeIssuer(this.egress, foundAt ?? known.issuer, overrides);
      if (await new Issuer(this.egress, { ...authority, metadata }, client).revoke(tokens)) return undefined;
      return new OAuthFault('The authorization server offers no revocation.', 'unsupported');
    } catch (error) {
      if (error instanceof OAuthFault) return error;
      throw error;
    }
  }
}

function recordOf({ name, standing }: Claim, fault: OAuthFault | undefined): Draft {
  const [server, ownerId, connection] = name.split('/');
  return {
    ...newDraft('connection.revoked', SYSTEM),
    target: `servers/${server}/connections/${connection}`,
    server,
    connection,
    outcome: fault ? 'error' : 'ok',
    detail: { issuer: standing.authority.metadata.issuer, ownerId: ownerId || null, reason: fault?.message },
  };
}
