import { Injectable } from '@nestjs/common';
import {
  AUDIT_UNAVAILABLE,
  deniedAfterOutsideContent,
  pass,
  type PermittedCall,
  refuse,
  type Verdict,
} from '@sluice/admission';
import { messageOf } from '@sluice/contracts';
import { Logger } from '@sluice/installation';
import { hasTaintPolicy } from '@sluice/policy';
import type { RegisteredServer } from '@sluice/tenants';
import type { Admission } from '../audit/admission.ts';
import { type Caller, logFields } from '../callers/caller.ts';
import { type Exchange, StaleSnapshot } from '../exchange.ts';
import type { Continuation } from '../questions/continuations.ts';
import { Approvals, type Approved } from './approvals.ts';
import { OutsideMarks } from './outside-marks.ts';

/** False for most calls, which so cost no query. */
export function needsClearance(call: PermittedCall, caller: Caller): boolean {
  return call.needsApproval || isRestrainable(call, caller);
}

function isRestrainable({ tool }: PermittedCall, { credential }: Caller): boolean {
  return tool.effect !== 'read' && hasTaintPolicy(credential.access);
}

/** The gates that depend on what has happened: what the caller has read, and what a person has decided. */
@Injectable()
export class Clearances {
  constructor(
    private readonly approvals: Approvals,
    private readonly marks: OutsideMarks,
    private readonly log: Logger,
  ) {}

  /** Passes with the approval that the call must spend, if it needs one. */
  async check(
    call: PermittedCall,
    server: RegisteredServer,
    continued: Continuation | undefined,
    admission: Admission,
    exchange: Exchange,
  ): Promise<Verdict<Approved | undefined>> {
    if (continued?.approval) return pass(undefined);
    const { caller } = exchange;
    try {
      // A continuation's arguments were fixed, and cleared, before whatever has been read since.
      const hold = !continued && isRestrainable(call, caller) ? await this.marks.holdOf(caller) : undefined;
      if (hold) admission.draft.detail = { ...admission.draft.detail, outsideServer: hold.server };
      if (hold?.writes === 'deny') return refuse(deniedAfterOutsideContent(hold));
      return hold || call.needsApproval
        ? await this.approvals.seek({ call, server, hold }, admission, exchange)
        : pass(undefined);
    } catch (error) {
      if (error instanceof StaleSnapshot) throw error;
      this.log.error({ ...logFields(caller), error: messageOf(error) }, 'A call could not be cleared');
      return refuse(AUDIT_UNAVAILABLE);
    }
  }
}
