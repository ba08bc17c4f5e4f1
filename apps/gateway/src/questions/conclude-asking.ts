import { mayNotAsk, passedResult } from '@sluice/admission';
import { UpstreamFailure } from '@sluice/mcp-client';
import { asObject, capabilitiesToward, mayBeAsked, RPC_ERROR } from '@sluice/protocol';
import type { RegisteredServer } from '@sluice/tenants';
import { estimateTokens } from '@sluice/tokens';
import type { Admission } from '../audit/admission.ts';
import type { Dispatched } from '../calls/dispatcher.ts';
import type { Conclusion } from '../calls/errands.ts';
import type { Exchange } from '../exchange.ts';
import type { Bound } from '../results/big-results.ts';
import { boundError } from '../results/bound-error.ts';
import type { Peer } from '../wire/peer.ts';

/** Undefined unless the server wants something of the client before it can answer. */
export function concludeAsking(
  dispatched: Dispatched,
  server: RegisteredServer,
  admission: Admission,
  { peer }: Exchange,
  seal: (requestState: unknown) => string,
  bound: Bound,
): Conclusion | Promise<Conclusion> | undefined {
  if (dispatched === 'denied' || dispatched instanceof UpstreamFailure) return undefined;
  const { result, error } = dispatched;
  if (error?.code === RPC_ERROR.missingCapability && peer.modern) {
    // If the client declared it, it was Sluice that kept it back, and declaring it again would not help.
    const required = Object.keys(asObject(asObject(error.data).requiredCapabilities));
    const withheld = (['sampling', 'roots'] as const).some((name) => required.includes(name) && !server.options[name]);
    return withheld ? concludeDenied(server, admission) : boundError(error, bound);
  }
  if (result?.resultType !== 'input_required') return undefined;

  if (!mayAskAll(result.inputRequests, server, peer)) return concludeDenied(server, admission);
  const asks = [...new Set(Object.values(asObject(result.inputRequests)).map((question) => asObject(question).method))];
  const asking = { ...passedResult(result, admission.id), requestState: seal(result.requestState) };
  return { reply: { result: asking }, outcome: 'ok', detail: { asks } };
}

/** A server may ask what it likes, whatever it was told that the client can do. */
export function mayAskAll(inputRequests: unknown, { options }: RegisteredServer, peer: Peer): boolean {
  const capabilities = capabilitiesToward(options, peer.capabilities);
  return Object.values(asObject(inputRequests)).every((question) => mayBeAsked(capabilities, asObject(question)));
}

export function concludeDenied(server: RegisteredServer, admission: Admission): Conclusion {
  const refusal = mayNotAsk(server.name);
  return {
    reply: admission.replyFor(refusal),
    outcome: 'withheld',
    code: refusal.code,
    tokens: estimateTokens(refusal.text),
  };
}
