import { Injectable } from '@nestjs/common';
import {
  databaseUnavailable,
  doesNotFit,
  pass,
  refuse,
  UNCHARGED_RESULT,
  type Verdict,
  WINDOW_UNKNOWN,
  windowExhausted,
} from '@sluice/admission';
import { LockedWindow, WindowStore } from '@sluice/budget-store';
import { release, reserve, settle, type Step as WindowStep } from '@sluice/budgets';
import { messageOf } from '@sluice/contracts';
import { Logger } from '@sluice/installation';
import { asString } from '@sluice/protocol';
import { windowOwnerOf } from '@sluice/tenants';
import type { Call, Presented, Recorded, Reserved, Settled, Step } from '../call/call.ts';
import type { Undo } from '../call/undo-stack.ts';
import { logFields } from '../model/caller.ts';
import { namedWindow } from '../model/request-context.ts';

/** Charges a call to the window that it names. A call that names none, or that a script makes, costs no query here. */
@Injectable()
export class WindowStage {
  constructor(
    private readonly store: WindowStore,
    private readonly log: Logger,
  ) {}

  readonly reserve = (call: Recorded): Step<Reserved> => {
    const { retrievals } = call.plan;
    const isCharged = retrievals !== undefined && !call.script && namedWindow(call) !== undefined;
    return isCharged ? this.reserveRetrievals(call, retrievals) : pass(Object.assign(call, { reservation: undefined }));
  };

  /** Charges the answer's tokens, and refuses an answer that doesn't fit. */
  readonly settle = (call: Presented): Step<Settled> =>
    call.reservation ? this.charge(call, call.reservation) : pass(call as Settled);

  private async reserveRetrievals(call: Recorded, retrievals: 0 | 1): Promise<Verdict<Reserved>> {
    const step = await this.apply(call, ({ state }) => reserve(state, { label: labelOf(call), tokens: 0 }, retrievals));
    if (step === 'failed') return refuse(databaseUnavailable('window'));
    if (!step || step.refusal) return refuse(step?.refusal ? windowExhausted(step.refusal) : WINDOW_UNKNOWN);
    const reservation = call.undo.push(
      () => retrievals > 0 && this.apply(call, ({ state }) => release(state, retrievals)),
    );
    return pass(Object.assign(call, { reservation }));
  }

  private async charge(call: Presented, reservation: Undo): Promise<Verdict<Settled>> {
    const {
      plan: { retrievals = 0 },
      outcome: { tokens, isFree, onlyStatus, outsideServer, detail },
    } = call;
    if (tokens === undefined || isFree) {
      await reservation.run();
      return pass(call as Settled);
    }
    reservation.dismiss();
    const step = await this.apply(call, async (window) => {
      const candidate = { label: labelOf(call), tokens };
      const settled = onlyStatus
        ? settle(release(window.state, retrievals).window, candidate, 0)
        : settle(window.state, candidate, retrievals);
      if (outsideServer !== undefined && !settled.refusal) await window.markOutsideContent(outsideServer);
      return settled;
    });
    // A new task's id is always let through, since its caller could not cancel the task without it.
    if (detail?.task) return pass(call as Settled);
    if (!step || step === 'failed') return refuse(UNCHARGED_RESULT);
    return step.refusal
      ? refuse({ ...doesNotFit(step.refusal, step.window), outcome: 'withheld' })
      : pass(call as Settled);
  }

  /** Undefined if the caller has no such window. */
  private async apply(
    call: Call,
    decide: (window: LockedWindow) => WindowStep | Promise<WindowStep>,
  ): Promise<WindowStep | undefined | 'failed'> {
    const { caller, record } = call;
    const id = namedWindow(call);
    if (!id) return undefined;
    const reach = { tenantId: caller.snapshot.id, principalId: windowOwnerOf(caller.credential) };
    try {
      return await this.store.change(reach, id, record.author, async (window) => {
        const step = await decide(window);
        await window.apply(step, { admissionOf: () => record.id });
        return step;
      });
    } catch (error) {
      this.log.error({ ...logFields(caller), error: messageOf(error) }, 'A window could not be charged');
      return 'failed';
    }
  }
}

function labelOf({ record }: Call): string {
  const { kind, server, tool, detail } = record.facts;
  const what = tool ?? asString(detail?.uri) ?? asString(detail?.prompt) ?? kind;
  return server ? `${server}/${what}` : what;
}
