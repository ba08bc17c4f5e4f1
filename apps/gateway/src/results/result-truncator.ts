import { Injectable } from '@nestjs/common';
import { MASKED_NOTICE, refusalResult } from '@sluice/admission';
import { firstPart, splitResult, withheldText } from '@sluice/budgets';
import { messageOf } from '@sluice/contracts';
import { Logger } from '@sluice/installation';
import { asObject, type JsonObject } from '@sluice/protocol';
import { resultTokens } from '@sluice/tokens';
import type { Call, Outcome } from '../call/call.ts';
import { type Caller, logFields, maxResultTokensOf } from '../model/caller.ts';
import { type Provenance, ResultStore } from './result-store.ts';

export interface Origin {
  /** The servers whose text the result may hold. */
  readonly servers: readonly string[];
  readonly hasOutputSchema?: boolean;
  /** The result before Sluice added notices, which don't belong in its pages. */
  readonly bare?: JsonObject;
}

/** A call, and whether anything in its answer was masked. */
type Masked = Call & { readonly masked: object | undefined };

/** `ResultTruncator.bound`, for one call. */
export type Bound = (whole: Outcome) => Promise<Outcome>;

/** Keeps results within their caller's `maxResultTokens`, and stores what is left out. */
@Injectable()
export class ResultTruncator {
  constructor(
    private readonly stored: ResultStore,
    private readonly log: Logger,
  ) {}

  /** Returns the same outcome if its `tokens` are within the limit. Its result has the shape of a tool's, and is masked already. */
  async bound(whole: Outcome, origin: Origin, { caller, record, masked }: Masked): Promise<Outcome> {
    const most = maxResultTokensOf(caller);
    const { result } = whole.reply;
    if (!result || (whole.tokens ?? 0) <= most) return whole;

    const bare = origin.bare ?? result;
    const split = splitResult(bare);
    const handle = await this.tryToStore(split.text, { admissionId: record.id, servers: origin.servers }, caller);
    const cut = { most, handle, notices: masked ? [MASKED_NOTICE] : [] };
    // Clients hold a result to its output schema unless it is an error.
    const refusal =
      origin.hasOutputSchema && bare.isError !== true
        ? ({ code: 'result.withheld', text: withheldText(split, cut) } as const)
        : undefined;
    const { structuredContent: _, ...rest } = bare;
    const said = refusal ? refusalResult(refusal, record.id) : { ...rest, content: await firstPart(split, cut) };
    const shown = { ...said, _meta: { ...asObject(said._meta), 'sluice/result': handle } };
    return {
      ...whole,
      ...(refusal && { outcome: 'withheld', code: refusal.code, isFree: true }),
      reply: { result: shown },
      tokens: resultTokens(shown),
      detail: { ...whole.detail, cut: { wholeTokens: whole.tokens, handle: handle ?? null } },
    };
  }

  /** For the answers of one server that are first put into the shape of a tool's result. */
  boundFor(server: string, call: Masked): Bound {
    return (whole) => this.bound(whole, { servers: [server] }, call);
  }

  /** The call has run, so its caller gets an answer whatever happens here. */
  private async tryToStore(text: string, provenance: Provenance, caller: Caller): Promise<string | undefined> {
    try {
      return await this.stored.store(text, provenance, caller);
    } catch (error) {
      this.log.error({ ...logFields(caller), error: messageOf(error) }, 'A big result could not be stored');
      return undefined;
    }
  }
}
