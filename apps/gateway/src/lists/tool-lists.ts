import { Injectable } from '@nestjs/common';
import { type Reply, RPC_ERROR } from '@sluice/protocol';
import { costOfList, listingOf } from '@sluice/tool-lists';
import { AuditLog } from '../audit/audit-log.ts';
import type { Exchange } from '../exchange.ts';
import { listReply, UNKNOWN_CURSOR } from '../wire/results.ts';

@Injectable()
export class ToolLists {
  constructor(private readonly audit: AuditLog) {}

  /** One page, whatever its size: some clients never ask for a second. */
  async list(exchange: Exchange): Promise<Reply> {
    const { request, caller, peer } = exchange;
    if (request.params.cursor) return UNKNOWN_CURSOR;

    const admission = this.audit.open('tool.list', exchange);
    const listed = listingOf(caller);
    const { collapsed, digest } = listed;
    const { tokens, savedTokens } = await costOfList(listed, caller.view);
    admission.draft.detail = { tools: listed.tools.length, collapsed, digest, savedTokens };
    if (!(await admission.record({ outcome: 'ok', tokens }))) {
      const message = 'The list could not be written to the audit log. Try again shortly.';
      return { error: { code: RPC_ERROR.internal, message, data: { code: 'audit.unavailable' } } };
    }
    const tools = listed.tools.map(({ shown }) => shown);
    return listReply(peer, { tools });
  }
}
