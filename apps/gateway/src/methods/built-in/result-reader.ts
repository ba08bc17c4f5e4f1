import { Injectable } from '@nestjs/common';
import { MASKED_NOTICE, type Refusal, refusalIfFrozen, UNMARKED_RESULT } from '@sluice/admission';
import { readPage, searchText } from '@sluice/budgets';
import { LIMITS } from '@sluice/contracts';
import type { BuiltInAnswer } from '@sluice/tool-lists';
import { type Caller, controlsOf } from '../../model/caller.ts';
import type { RequestContext } from '../../model/request-context.ts';
import { roomOf } from '../../model/room.ts';
import { ResultGone, ResultStore } from '../../results/result-store.ts';
import { TaintStage } from '../../stages/taint.ts';

export interface ReadArguments {
  readonly handle: string;
  readonly offset?: number;
  readonly query?: string;
}

const MASK = /MASKED_[A-Z]|\[secret]/;

const RESULT_UNKNOWN: Refusal = {
  code: 'result.unknown',
  text: `You have no result with this handle. One is kept for at most ${LIMITS.storedResultMs / 60_000} minutes. Repeat its call only if that changes nothing.`,
};

/** What `sluice_read_result` answers. */
@Injectable()
export class ResultReader {
  constructor(
    private readonly stored: ResultStore,
    private readonly taint: TaintStage,
  ) {}

  async read(context: RequestContext, { handle, offset = 0, query }: ReadArguments): Promise<BuiltInAnswer> {
    const { caller } = context;
    if (query && query.length > LIMITS.resultQueryLength)
      return { code: 'arguments.invalid', text: `A query has at most ${LIMITS.resultQueryLength} characters.` };
    const result = await this.stored.find(handle, caller);
    if (!result) return RESULT_UNKNOWN;
    if (offset > result.length)
      return { code: 'arguments.invalid', text: `The offset is past the result's end, at ${result.length}.` };
    const refusal = await this.refusalOf(result.servers, caller);
    if (refusal) return refusal;

    const room = roomOf(context);
    try {
      const reading = await (query ? searchText(result, query, offset, room) : readPage(result, offset, room));
      const { nextOffset } = reading.structured;
      const notice = MASK.test(reading.text) ? `${reading.notice} ${MASKED_NOTICE}` : reading.notice;
      return {
        ...reading,
        notice,
        detail: { continues: result.admissionId, offset, nextOffset, searched: Boolean(query) },
      };
    } catch (error) {
      if (error instanceof ResultGone) return RESULT_UNKNOWN;
      throw error;
    }
  }

  /** A page is its server's content as much as the first part was. */
  private async refusalOf(servers: readonly string[], caller: Caller): Promise<Refusal | undefined> {
    for (const server of servers) {
      const frozen = refusalIfFrozen(controlsOf(caller), server, false);
      if (frozen) return frozen;
      const outside = caller.snapshot.servers.get(server)?.options.outsideContent;
      if (outside && (await this.taint.mark(caller, server).catch(() => 'failed'))) return UNMARKED_RESULT;
    }
    return undefined;
  }
}
