import { Injectable } from '@nestjs/common';
import {
  AUDIT_UNAVAILABLE,
  doesNotFit,
  type Refusal,
  UNCHARGED_RESULT,
  WINDOW_UNKNOWN,
  windowExhausted,
} from '@sluice/admission';
import { type LockedWindow, WindowStore } from '@sluice/budget-store';
import { release, reserve, settle, type Step } from '@sluice/budgets';
import { messageOf } from '@sluice/contracts';
import { Logger } from '@sluice/installation';
import { asString } from '@sluice/protocol';
import { windowOwnerOf } from '@sluice/tenants';
import { estimateTokens } from '@sluice/tokens';
import type { Admission } from '../audit/admission.ts';
import { logFields } from '../callers/caller.ts';
import type { Conclusion } from '../calls/errands.ts';
import type { Exchange } from '../exchange.ts';
import { namedWindow } from './named-window.ts';

/** One admission's dealings with its window. */
export interface Charge {
  /** After the intent and before the dispatch. */
  reserve(): Promise<Refusal | undefined>;
  /** Gives the reservation back, for a request that is not sent after all. */
  release(): Promise<void>;
  /** What the caller gets instead, if the answer doesn't fit. */
  settle(conclusion: Conclusion, outsideServer?: string): Promise<Conclusion>;
}

@Injectable()
export class WindowCharges {
  constructor(
    private readonly store: WindowStore,
    private readonly log: Logger,
  ) {}

  /** Undefined for a script's call, and for a request that names no window, which so costs no query. */
  of(admission: Admission, exchange: Exchange, retrievals: 0 | 1): Charge | undefined {
    const id = namedWindow(exchange);
    if (id === undefined || exchange.run) return undefined;
    const apply = (decide: (window: LockedWindow) => Step | Promise<Step>) =>
      this.apply(id, admission, exchange, decide);
    const giveBack = async () => {
      if (retrievals > 0) await apply(({ state }) => release(state, retrievals));
    };

    return {
      async reserve() {
        const step = await apply(({ state }) => reserve(state, { label: labelOf(admission), tokens: 0 }, retrievals));
        if (step === 'failed') return AUDIT_UNAVAILABLE;
        return step ? step.refusal && windowExhausted(step.refusal) : WINDOW_UNKNOWN;
      },
      release: giveBack,
      async settle(conclusion, outsideServer) {
        const { tokens, code, hasContent, onlyStatus } = conclusion;
        // Sluice's word that there is nothing to show is always let through.
        if (tokens === undefined || (code && !hasContent)) return giveBack().then(() => conclusion);
        const step = await apply(async (window) => {
          const candidate = { label: labelOf(admission), tokens };
          const settled = onlyStatus
            ? settle(release(window.state, retrievals).window, candidate, 0)
            : settle(window.state, candidate, retrievals);
          if (outsideServer !== undefined && !settled.refusal) await window.markOutsideContent(outsideServer);
          return settled;
        });
        // Without a task's id its caller could not cancel it.
        if (conclusion.detail?.task) return conclusion;
        if (!step || step === 'failed') return withheld(UNCHARGED_RESULT, admission);
        return step.refusal ? withheld(doesNotFit(step.refusal, step.window), admission) : conclusion;
      },
    };
  }

  private async apply(
    id: string | null,
    admission: Admission,
    { caller }: Exchange,
    decide: (window: LockedWindow) => Step | Promise<Step>,
  ): Promise<Step | undefined | 'failed'> {
    if (id === null) return undefined;
    const reach = { tenantId: caller.snapshot.id, principalId: windowOwnerOf(caller.credential) };
    try {
      return await this.store.change(reach, id, admission.author, async (window) => {
        const step = await decide(window);
        await window.apply(step, { admissionOf: () => admission.id });
        return step;
      });
    } catch (error) {
      this.log.error({ ...logFields(caller), error: messageOf(error) }, 'A window could not be charged');
      return 'failed';
    }
  }
}

function labelOf({ draft: { kind, server, tool, detail } }: Admission): string {
  const what = tool ?? asString(detail?.uri) ?? asString(detail?.prompt) ?? kind;
  return server ? `${server}/${what}` : what;
}

function withheld(refusal: Refusal, admission: Admission): Conclusion {
  const { code, text, detail } = refusal;
  return { reply: admission.replyFor(refusal), outcome: 'withheld', code, tokens: estimateTokens(text), detail };
}
