import { Injectable } from '@nestjs/common';
import { AUDIT_UNAVAILABLE, RESOURCE_UNKNOWN } from '@sluice/admission';
import { recordable } from '@sluice/audit';
import { LIMITS } from '@sluice/contracts';
import { asLogLevel, type Reply } from '@sluice/protocol';
import { AuditLog } from '../audit/audit-log.ts';
import { recordableName } from '../audit/without-credentials.ts';
import type { Exchange } from '../exchange.ts';
import { invalidParams } from '../wire/results.ts';
import { SessionStates } from '../wire/session-states.ts';
import { ChangeStreams } from './change-streams.ts';

const DONE = { result: {} };

/** The requests by which a client from before 2026-07-28 says what it wants to hear. */
@Injectable()
export class SessionRequests {
  constructor(
    private readonly audit: AuditLog,
    private readonly states: SessionStates,
    private readonly streams: ChangeStreams,
  ) {}

  async setLevel({ request, caller, peer }: Exchange): Promise<Reply> {
    const logLevel = asLogLevel(request.params.level);
    if (!logLevel) return invalidParams('params.level is not a level of logging.');
    if (peer.sessionId !== undefined)
      await this.states.change(caller, peer.sessionId, (state) => ({ ...state, logLevel }));
    return DONE;
  }

  async subscribe(exchange: Exchange): Promise<Reply> {
    const { request, caller, peer } = exchange;
    const { uri } = request.params;
    if (peer.sessionId === undefined) return invalidParams('A subscription needs a session. Initialize first.');
    if (typeof uri !== 'string' || uri !== recordable(uri, LIMITS.uriBytes))
      return invalidParams('params.uri must be a URI.');
    const others = (uris: readonly string[]) => uris.filter((known) => known !== uri);
    if (request.method === 'resources/unsubscribe') {
      await this.states.change(caller, peer.sessionId, (state) => ({ ...state, uris: others(state.uris) }));
      return DONE;
    }
    if (others((await this.states.of(caller, peer.sessionId)).uris).length >= LIMITS.subscriptionsPerStream) {
      return invalidParams(`A session can subscribe to ${LIMITS.subscriptionsPerStream} resources.`);
    }

    const found = caller.view.offers.locate(uri);
    const admission = this.audit.open('resource.subscribe', exchange);
    Object.assign(admission.draft, {
      server: found?.server,
      detail: { uri: recordableName(exchange.caller, found?.uri ?? uri, 1000) },
    });
    if (!found) return admission.refuse(RESOURCE_UNKNOWN);
    if (!(await admission.record({ outcome: 'ok' }))) return admission.replyFor(AUDIT_UNAVAILABLE);
    await this.states.change(caller, peer.sessionId, (state) => ({
      ...state,
      uris: [...others(state.uris), uri].slice(-LIMITS.subscriptionsPerStream),
    }));
    await this.streams.followSession(peer.sessionId);
    return DONE;
  }
}
