import { Injectable } from '@nestjs/common';
import { MASKED_NOTICE, NOT_AN_ERROR_NOTICE } from '@sluice/admission';
import { firstPart, fitsIn, splitResult } from '@sluice/budgets';
import { messageOf } from '@sluice/contracts';
import { Logger } from '@sluice/installation';
import { asObject, type JsonObject } from '@sluice/protocol';
import { resultTokens } from '@sluice/tokens';
import type { Call, Outcome } from '../call/call.ts';
import { type Caller, logFields } from '../model/caller.ts';
import { roomOf } from '../model/room.ts';
import { type Provenance, ResultStore } from './result-store.ts';

export interface Origin {
  /** The servers whose text the result may hold. */
  readonly servers: readonly string[];
  /** The client holds the result to an output schema, which no part fits. */
  readonly checksSchema?: boolean;
  /** The result is Sluice's own, so only the client's cut applies, and not the caller's limit. */
  readonly isSluices?: boolean;
  readonly notices?: readonly string[];
  /** The result before Sluice added notices, which don't belong in its pages. */
  readonly bare?: JsonObject;
}

/** A call, and whether anything in its answer was masked. */
type Masked = Call & { readonly masked: object | undefined };

/** `ResultTruncator.bound`, for one call. */
export type Bound = (whole: Outcome) => Promise<Outcome>;

/** Keeps results within their caller's `maxResultTokens` and below their client's own cut, and stores what is left out. */
@Injectable()
export class ResultTruncator {
  constructor(
    private readonly stored: ResultStore,
    private readonly log: Logger,
  ) {}

  /** Returns the same outcome if it fits the room. Its result has the shape of a tool's, and is masked already. */
  async bound(whole: Outcome, origin: Origin, call: Call): Promise<Outcome> {
    const { result } = whole.reply;
    const roomFor = (isError: unknown) => {
      const room = roomOf(call, isError === true);
      return origin.isSluices ? { ...room, tokens: Number.MAX_SAFE_INTEGER } : room;
    };
    if (!result || fitsIn(roomFor(result.isError), result, whole.tokens ?? 0)) return whole;

    const { servers, bare = result, notices = [] } = origin;
    const split = splitResult(bare);
    const handle = await this.tryToStore(split.text, { admissionId: call.record.id, servers }, call.caller);
    const asError = origin.checksSchema && bare.isError !== true;
    const content = await firstPart(split, {
      room: roomFor(asError || bare.isError),
      handle,
      notices: asError ? [NOT_AN_ERROR_NOTICE, ...notices] : notices,
    });
    const { structuredContent: _, ...rest } = bare;
    const _meta = {
      ...asObject(bare._meta),
      'sluice/result': handle,
      ...(asError && { 'sluice/code': 'result.withheld' }),
    };
    const shown = { ...rest, content, ...(asError && { isError: true }), _meta };
    return {
      ...whole,
      reply: { result: shown },
      tokens: resultTokens(shown),
      detail: { ...whole.detail, cut: { wholeTokens: whole.tokens, handle: handle ?? null } },
    };
  }

  /** For the answers of one server that are first put into the shape of a tool's result. */
  boundFor(server: string, call: Masked): Bound {
    return (whole) => this.bound(whole, { servers: [server], notices: call.masked && [MASKED_NOTICE] }, call);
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
