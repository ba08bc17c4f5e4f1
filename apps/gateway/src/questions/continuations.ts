import { Injectable } from '@nestjs/common';
import { AUDIT_UNAVAILABLE, type Refusal, STATE_INVALID } from '@sluice/admission';
import { LIMITS } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { canonicalJson } from '@sluice/protocol';
import type { Approved } from '../approvals/approvals.ts';
import type { Outgoing } from '../calls/dispatcher.ts';
import type { Exchange } from '../exchange.ts';

/** What a `requestState` of Sluice's holds. */
export interface Continuation {
  /** The admission in which the server asked. */
  readonly admissionId: string;
  readonly expiresMs: number;
  readonly requestState: unknown;
  /** What the call began under, which covers it to its end. */
  readonly approval: Approved | undefined;
}

/** The state that a client brings back with its answers. It is encrypted, and good for one continuation of one request. */
@Injectable()
export class Continuations {
  constructor(private readonly database: Database) {}

  seal(outgoing: Outgoing, exchange: Exchange, state: Omit<Continuation, 'expiresMs'>): string {
    const continuation: Continuation = { ...state, expiresMs: Date.now() + LIMITS.questionMs };
    return exchange.caller.snapshot.keys.storage
      .encrypt(JSON.stringify(continuation), bindingOf(outgoing, exchange))
      .toString('base64url');
  }

  /** Undefined for a request that continues nothing. */
  open(outgoing: Outgoing, exchange: Exchange): Continuation | 'invalid' | undefined {
    const sealed = exchange.request.params.requestState ?? undefined;
    if (sealed === undefined) return undefined;
    const bytes = Buffer.from(typeof sealed === 'string' ? sealed : '', 'base64url');
    // The decoder skips what it can't read, so an altered text could give the same bytes.
    if (bytes.toString('base64url') !== sealed) return 'invalid';
    const plain = exchange.caller.snapshot.keys.storage.tryDecrypt(bytes, bindingOf(outgoing, exchange));
    const continuation = plain && (JSON.parse(plain.toString()) as Continuation);
    return continuation && continuation.expiresMs > Date.now() ? continuation : 'invalid';
  }

  /** Refuses all but the first use, on whichever replica. */
  async spend(tenantId: string, { admissionId, expiresMs }: Continuation): Promise<Refusal | undefined> {
    try {
      const { rowCount } = await this.database.withTenantSql(tenantId, (sql) =>
        sql.query(
          `WITH gone AS (DELETE FROM continuations WHERE tenant_id = $1 AND expires_at < now() - interval '1 hour')
           INSERT INTO continuations VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
          [tenantId, admissionId, new Date(expiresMs)],
        ),
      );
      return rowCount === 1 ? undefined : STATE_INVALID;
    } catch {
      return AUDIT_UNAVAILABLE;
    }
  }
}

/** By the final arguments, so that a state opens only for the same principal sending the same thing to the same place. */
function bindingOf({ server, method, params }: Outgoing, { caller }: Exchange): string {
  return canonicalJson([
    'continuation',
    caller.credential.principalId,
    server.id,
    server.targetRevision,
    method,
    params,
  ]);
}
