import { Injectable } from '@nestjs/common';
import { type Reply, RPC_ERROR } from '@sluice/protocol';
import { costOfList, listingOf } from '@sluice/views';
import { AuditLog } from '../audit/audit-log.ts';
import type { Exchange } from '../exchange.ts';

/** Lists follow a change within two seconds, also for a client that caches them and listens to nothing. */
const LIST_TTL_MS = 1000;

@Injectable()
export class ToolLists {
  constructor(private readonly audit: AuditLog) {}

  /** One page, whatever its size: some clients never ask for a second. */
  async list(exchange: Exchange): Promise<Reply> {
    const { request, caller, peer } = exchange;
    if (request.params.cursor) {
      return { error: { code: RPC_ERROR.invalidParams, message: 'Unknown cursor. The list has one page.' } };
    }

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
    return { result: peer.modern ? { tools, ttlMs: LIST_TTL_MS, cacheScope: 'private' } : { tools } };
  }
}
