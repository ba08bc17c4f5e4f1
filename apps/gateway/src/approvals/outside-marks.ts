import { Injectable } from '@nestjs/common';
import type { TaintHold } from '@sluice/admission';
import { messageOf } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Logger } from '@sluice/installation';
import { taintPolicyOf } from '@sluice/policy';
import { type Caller, logFields } from '../callers/caller.ts';

/** Who has read outside content. It is never cached, so it holds for every key, on every replica, and after a restart. */
@Injectable()
export class OutsideMarks {
  constructor(
    private readonly database: Database,
    private readonly log: Logger,
  ) {}

  /** False if it could not be stored, and so the content must not be shown. */
  async set(caller: Caller, server: string): Promise<boolean> {
    const tenantId = caller.snapshot.id;
    try {
      await this.database.withTenantSql(tenantId, (sql) =>
        sql.query(
          `INSERT INTO outside_marks SELECT tenant_id, id, $3, $4 FROM principals WHERE tenant_id = $1 AND id = ANY($2) ORDER BY id
           ON CONFLICT (tenant_id, principal_id)
           DO UPDATE SET server = excluded.server, read_at = greatest(outside_marks.read_at, excluded.read_at)`,
          [tenantId, readersOf(caller), server, new Date()],
        ),
      );
      return true;
    } catch (error) {
      this.log.error(
        { ...logFields(caller), error: messageOf(error) },
        'A read of outside content could not be marked',
      );
      return false;
    }
  }

  async holdOf(caller: Caller): Promise<TaintHold | undefined> {
    const tenantId = caller.snapshot.id;
    const mark = await this.database.withTenant(tenantId, (tx) =>
      tx.outsideMark.findFirst({
        where: { tenantId, principalId: { in: readersOf(caller) } },
        orderBy: { readAt: 'desc' },
      }),
    );
    const restraint = mark && taintPolicyOf(caller.credential.access, mark.readAt, Date.now());
    return restraint ? { ...restraint, server: mark.server } : undefined;
  }
}

/** An agent that acts for someone has read it too, and takes it along to whomever it acts for next. */
function readersOf({ credential: { principalId, actor } }: Caller): string[] {
  return [principalId, actor.id ?? principalId];
}
