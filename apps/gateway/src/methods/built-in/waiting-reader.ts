import { Injectable } from '@nestjs/common';
import { approvalNews, isApprovalHandle, pass, refuse, type Verdict } from '@sluice/admission';
import { Database } from '@sluice/database';
import { approvalUrl, Settings } from '@sluice/installation';
import type { Call, Outcome, Plan } from '../../call/call.ts';
import { RunningCalls } from '../../sessions/running-calls.ts';
import { RESULT_UNKNOWN, statusOutcome, stillRunning } from '../../slow/slow-answers.ts';
import { isCallHandle } from '../../slow/slow-call-store.ts';
import { waitFor, WAITING_TIMEOUT_MS } from '../../slow/wait-for.ts';
import { Collector } from '../../stages/collector.ts';

/** What `sluice_read_result` answers for the handle of something that takes time: a slow call, or a person's decision. */
@Injectable()
export class WaitingReader {
  constructor(
    private readonly collector: Collector,
    private readonly running: RunningCalls,
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  /** Undefined for any other handle. */
  planOf(handle: unknown): Plan | undefined {
    const plan = { kind: 'built-in', timeoutMs: WAITING_TIMEOUT_MS, retrievals: 0 } as const;
    if (isCallHandle(handle)) return { ...plan, run: (call) => this.awaitResult(handle, call) };
    return isApprovalHandle(handle) ? { ...plan, run: (call) => this.awaitDecision(handle, call) } : undefined;
  }

  private async awaitResult(handle: string, call: Call): Promise<Verdict<Outcome>> {
    const slow = await this.collector.wait(handle, call);
    if (!slow) return refuse(RESULT_UNKNOWN);
    call.record.note({ detail: { continues: slow.admissionId } });
    if (slow.status !== 'running') return this.collector.collect(slow, call);
    return pass(statusOutcome(stillRunning(slow), handle, call.record.id, false));
  }

  /** This never sends the approved call. Clients run this tool unasked, on its word that it only reads. */
  private async awaitDecision(handle: string, call: Call): Promise<Verdict<Outcome>> {
    const { snapshot, credential } = call.caller;
    const id = handle.slice('a_'.length);
    const where = { tenantId: snapshot.id, id, principalId: credential.principalId };
    const look = async () => {
      const select = { status: true, reason: true, expiresAt: true };
      const found = await this.database.withTenant(snapshot.id, (tx) => tx.approval.findFirst({ where, select }));
      return found && found.status !== 'used' && found.expiresAt <= new Date()
        ? { ...found, status: 'expired' }
        : found;
    };
    const approval = await waitFor(look, (seen) => seen?.status !== 'pending', call, this.running);
    if (!approval) return refuse(RESULT_UNKNOWN);

    call.record.note({ detail: { awaits: `approvals/${id}` } });
    const news = approvalNews({ ...approval, id, url: approvalUrl(this.settings, snapshot.name, id) });
    return news.code === 'approval.rejected' ? refuse(news) : pass(statusOutcome(news, handle, call.record.id, false));
  }
}
