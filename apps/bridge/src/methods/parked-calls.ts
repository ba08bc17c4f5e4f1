import { randomUUID } from 'node:crypto';
import { LIMITS } from '@sluice/contracts';
import { type Ticket, UpstreamFailure } from '@sluice/mcp-client';
import { type Reply, RPC_ERROR } from '@sluice/protocol';
import type { RunningCall } from '../calls/running-call.ts';
import { askToVisit } from '../calls/url-questions.ts';
import type { Instance } from '../instances/instance.ts';
import type { Call } from '../requests/call.ts';

const STATE_PREFIX = 'sluice-parked:';

export const NOT_PARKED: Reply = {
  error: {
    code: RPC_ERROR.invalidParams,
    message:
      'No call waits for these answers: it expired, was answered already, or the bridge restarted. Nothing was run.',
  },
};

interface Parked {
  readonly running: RunningCall;
  readonly instance: Instance;
  readonly ticket: Ticket;
  readonly release: () => void;
  readonly timer: NodeJS.Timeout;
}

/** False for the state of a 2026-07-28 server, which is passed through. */
export function isParkedState(requestState: unknown): boolean {
  return typeof requestState === 'string' && requestState.startsWith(STATE_PREFIX);
}

/** The calls whose legacy servers wait for an answer, each until its retry comes. */
export class ParkedCalls {
  private readonly parked = new Map<string, Parked>();

  /** Waits for the server's answer, or parks the call at its question. */
  async follow(call: Call, running: RunningCall, instance: Instance): Promise<Reply> {
    const reply = await running.next();
    if (!reply) return this.park(call, running, instance);
    return reply.error?.code === RPC_ERROR.urlElicitationRequired ? askToVisit(reply.error, call.request) : reply;
  }

  async resume(retry: Call): Promise<Reply> {
    const parked = this.take(keyOf(retry, retry.request.params.requestState));
    if (!parked) return NOT_PARKED;
    try {
      parked.running.resume(retry);
      return await this.follow(retry, parked.running, parked.instance);
    } finally {
      parked.release();
    }
  }

  private park(call: Call, running: RunningCall, instance: Instance): Reply {
    const { ticket } = call;
    if (this.isFullFor(ticket)) {
      running.cancel();
      const message =
        'The server asked a question, but too many calls already wait for answers. The call was cancelled.';
      throw new UpstreamFailure('rejected', message, true);
    }

    const requestState = STATE_PREFIX + randomUUID();
    const key = keyOf(call, requestState);
    const expire = () => {
      running.cancel();
      this.take(key)?.release();
    };
    const timer = setTimeout(expire, LIMITS.questionMs).unref();
    this.parked.set(key, { running, instance, ticket, release: instance.hold(), timer });
    return { result: { resultType: 'input_required', inputRequests: running.inputRequests, requestState } };
  }

  private isFullFor({ tenantId, holder }: Ticket): boolean {
    const ofTenant = [...this.parked.values()].filter(({ ticket }) => ticket.tenantId === tenantId);
    const ofHolder = ofTenant.filter(({ ticket }) => ticket.holder === holder);
    return ofTenant.length >= LIMITS.parkedCallsPerTenant || ofHolder.length >= LIMITS.parkedCallsPerPrincipal;
  }

  private take(key: string): Parked | undefined {
    const parked = this.parked.get(key);
    this.parked.delete(key);
    clearTimeout(parked?.timer);
    return parked;
  }
}

function keyOf({ ticket, request }: Call, requestState: unknown): string {
  return JSON.stringify([ticket.tenantId, ticket.serverId, ticket.holder, request.method, requestState]);
}
