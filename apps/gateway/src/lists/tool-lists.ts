import { Injectable } from '@nestjs/common';
import { type Reply, RPC_ERROR } from '@sluice/protocol';
import { AuditLog } from '../audit/audit-log.ts';
import type { Exchange } from '../exchange.ts';
import { listedTools, tokensOfList } from './listed-tools.ts';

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
    const listed = listedTools(caller.view);
    admission.draft.detail = { tools: listed.tools.length, digest: listed.digest };
    if (!(await admission.record({ outcome: 'ok', tokens: await tokensOfList(listed) }))) {
      const message = 'The list could not be written to the audit log. Try again shortly.';
      return { error: { code: RPC_ERROR.internal, message, data: { code: 'audit.unavailable' } } };
    }
    return { result: { tools: listed.tools, ...(peer.modern && { ttlMs: LIST_TTL_MS, cacheScope: 'private' }) } };
  }
}
