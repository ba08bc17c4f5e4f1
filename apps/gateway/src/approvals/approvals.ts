import { Injectable } from '@nestjs/common';
import {
  approvalGone,
  approvalPending,
  approvalRejected,
  AUDIT_UNAVAILABLE,
  pass,
  type PermittedCall,
  type Refusal,
  refuse,
  type TaintHold,
  TOO_LARGE_TO_APPROVE,
  TOO_MANY_APPROVALS,
  type Verdict,
} from '@sluice/admission';
import { appendInTransaction, newDraft } from '@sluice/audit';
import { LIMITS, messageOf } from '@sluice/contracts';
import { Database, type Transaction } from '@sluice/database';
import { approvalUrl, Logger, Settings } from '@sluice/installation';
import { canonicalJson, stringifyJson } from '@sluice/protocol';
import { encryptApprovalArguments, type RegisteredServer } from '@sluice/tenants';
import type { Admission } from '../audit/admission.ts';
import { type Caller, logFields } from '../callers/caller.ts';
import { type Exchange, StaleSnapshot } from '../exchange.ts';

/** An approval that was given, as a call's record names it. */
export interface Approved {
  readonly id: string;
  readonly decidedBy: string | null;
}

export interface HeldCall {
  readonly call: PermittedCall;
  readonly server: RegisteredServer;
  readonly hold: TaintHold | undefined;
}

/** The gateway's side of approvals: asking for one, and using it once. */
@Injectable()
export class Approvals {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly log: Logger,
  ) {}

  /** Passes if this very call is approved. Otherwise it asks, unless it has asked already. */
  async seek(held: HeldCall, admission: Admission, { caller, condition }: Exchange): Promise<Verdict<Approved>> {
    const tenantId = caller.snapshot.id;
    const verdict = await this.database.withTenant(tenantId, async (tx) => {
      // A revoked key must not put a request before a person, so this is as conditional as an intent is.
      if (condition !== undefined && !(await tx.tenant.count({ where: { id: tenantId, version: condition } })))
        return undefined;
      // One at a time for a principal, on whichever replica, or two copies of a call would both ask.
      await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${`approvals ${caller.credential.principalId}`}, 0))`;
      return this.findOrAsk(tx, held, admission, caller);
    });
    if (!verdict) throw new StaleSnapshot();
    return verdict;
  }

  /** Refuses all but the first use, on whichever replica. */
  async spend({ id }: Approved, admission: Admission, caller: Caller): Promise<Refusal | undefined> {
    const tenantId = caller.snapshot.id;
    try {
      const { count } = await this.database.withTenant(tenantId, (tx) =>
        tx.approval.updateMany({
          where: { tenantId, id, status: 'approved', expiresAt: { gt: new Date() } },
          data: { status: 'used', usedBy: admission.id },
        }),
      );
      return count === 1 ? undefined : approvalGone(this.urlOf(id, caller));
    } catch {
      // The commit may have gone through with only its answer lost.
      void this.giveBack({ id }, admission, caller);
      return AUDIT_UNAVAILABLE;
    }
  }

  /** For a call that its server provably did not take. If this fails, the approval stays used, which is the safe side. */
  async giveBack({ id }: Pick<Approved, 'id'>, admission: Admission, caller: Caller): Promise<void> {
    const { snapshot } = caller;
    const where = { tenantId: snapshot.id, id, usedBy: admission.id };
    await this.database
      .withTenant(snapshot.id, (tx) => tx.approval.updateMany({ where, data: { status: 'approved', usedBy: null } }))
      .catch((error: unknown) =>
        this.log.warn({ ...logFields(caller), id, error: messageOf(error) }, 'An approval could not be given back'),
      );
  }

  private async findOrAsk(
    tx: Transaction,
    held: HeldCall,
    admission: Admission,
    caller: Caller,
  ): Promise<Verdict<Approved>> {
    const binding = bindingOf(held, caller);
    const live = {
      tenantId: caller.snapshot.id,
      principalId: caller.credential.principalId,
      expiresAt: { gt: new Date() },
    };
    const known = await tx.approval.findMany({
      where: { ...live, binding },
      select: { id: true, status: true, decidedBy: true, reason: true, expiresAt: true },
    });
    const having = (status: string) => known.find((approval) => approval.status === status);
    const note = (approval: object) => (admission.draft.detail = { ...admission.draft.detail, approval });

    const decided = having('rejected') ?? having('approved');
    if (decided) {
      const { id, decidedBy, reason, status } = decided;
      note({ id, decidedBy });
      return status === 'approved' ? pass({ id, decidedBy }) : refuse(approvalRejected(this.urlOf(id, caller), reason));
    }

    let pending: { id: string; expiresAt: Date } | undefined = having('pending');
    if (!pending) {
      const json = stringifyJson(held.call.arguments);
      if (Buffer.byteLength(json) > LIMITS.approvalArgumentBytes) return refuse(TOO_LARGE_TO_APPROVE);
      const waiting = await tx.approval.count({ where: { ...live, status: 'pending' } });
      if (waiting >= LIMITS.pendingApprovalsPerPrincipal) return refuse(TOO_MANY_APPROVALS);
      pending = await this.ask(tx, held, { binding, json }, admission, caller);
    }
    const { id, expiresAt } = pending;
    note({ id });
    const ranBefore = having('used') !== undefined;
    return refuse(approvalPending({ url: this.urlOf(id, caller), expiresAt, hold: held.hold, ranBefore }));
  }

  /** The approval commits with the record that announces it, and has that record's id. */
  private async ask(
    tx: Transaction,
    { call, server, hold }: HeldCall,
    { binding, json }: { binding: string; json: string },
    admission: Admission,
    caller: Caller,
  ): Promise<{ id: string; expiresAt: Date }> {
    const { snapshot, credential } = caller;
    const { definition, effect } = call.tool;
    const draft = newDraft('approval.requested', admission.author);
    const { id, actor } = draft;
    const expiresAt = new Date(Date.now() + snapshot.settings.approvalSeconds * 1000);
    const outsideServer = hold?.server ?? null;
    const subject = {
      server: server.name,
      tool: definition.tool,
      connection: server.connection?.name ?? null,
      definitionHash: definition.hash,
    };
    await tx.approval.createMany({
      data: {
        tenantId: snapshot.id,
        id,
        principalId: credential.principalId,
        actorId: actor.id ?? credential.principalId,
        actor,
        binding,
        ...subject,
        effect,
        outsideServer,
        arguments: encryptApprovalArguments(snapshot.keys, id, json),
        expiresAt,
      },
    });
    const detail = { url: this.urlOf(id, caller), expiresAt: expiresAt.toISOString(), effect, outsideServer };
    const { argumentsDigest } = admission.draft;
    await appendInTransaction(tx, snapshot.id, [
      { ...draft, ...subject, argumentsDigest, target: `approvals/${id}`, outcome: 'ok', detail },
    ]);
    return { id, expiresAt };
  }

  private urlOf(id: string, { snapshot }: Caller): string {
    return approvalUrl(this.settings, snapshot.name, id);
  }
}

function bindingOf({ call, server }: HeldCall, { snapshot, credential }: Caller): string {
  const { principalId, actor } = credential;
  const { tool, hash } = call.tool.definition;
  return snapshot.keys.digests.digest(
    canonicalJson(['approval', principalId, actor.id, server.id, server.targetRevision, tool, hash, call.arguments]),
  );
}
