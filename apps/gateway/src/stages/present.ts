import { Injectable } from '@nestjs/common';
import {
  accountRefused,
  accountRequired,
  failedDispatch,
  mayNotAsk,
  pass,
  passedResult,
  type Refusal,
  refuse,
  removedTool,
  type Verdict,
} from '@sluice/admission';
import { UpstreamFailure } from '@sluice/mcp-client';
import { asObject, capabilitiesToward, type JsonObject, mayBeAsked, RPC_ERROR } from '@sluice/protocol';
import type { RegisteredServer } from '@sluice/tenants';
import type { Execution, ForwardPlan, Outcome, Plan, Presented, Redacted, Step } from '../call/call.ts';
import type { Caller } from '../model/caller.ts';
import { capabilitiesOf, type RequestContext } from '../model/request-context.ts';
import { boundError } from '../results/bound-error.ts';
import { ResultTruncator } from '../results/result-truncator.ts';
import { AccountLinks } from './account-links.ts';
import { encryptContinuation } from './continuation.ts';

/** Turns what happened into the caller's reply. What is common to all methods is here, and the rest is the plan's. */
@Injectable()
export class PresentationStage {
  constructor(
    private readonly links: AccountLinks,
    private readonly truncator: ResultTruncator,
  ) {}

  readonly present = async (call: Redacted): Promise<Verdict<Presented>> => {
    const { execution, record } = call;
    const verdict =
      execution.kind === 'local'
        ? pass(execution.outcome)
        : await this.ofServer(execution, call.plan as ForwardPlan, call);
    return verdict.andThen((outcome) => {
      if (outcome.detail) record.note({ detail: outcome.detail });
      return pass(Object.assign(call, { outcome: withOutsideServer(outcome, call.plan) }));
    });
  };

  private ofServer(execution: Exclude<Execution, { kind: 'local' }>, plan: ForwardPlan, call: Redacted): Step<Outcome> {
    const { server, toolCall } = plan;
    if (execution.kind === 'failed') return refuse(this.explain(execution.failure, server, call.caller));
    if (execution.kind === 'tool-gone')
      return refuse({ ...removedTool(toolCall!.tool.name, toolCall!.tool, call.caller.view), outcome: 'error' });

    const { result, error } = execution.reply;
    if (result?.resultType === 'input_required') return presentInputRequests(result, plan, call);
    if (error?.code !== RPC_ERROR.missingCapability || !call.client.modern || call.script)
      return plan.present(execution.reply, call);
    // Where Sluice kept a capability back, it would not help the client to declare it again.
    const required = Object.keys(asObject(asObject(error.data).requiredCapabilities));
    if ((['sampling', 'roots'] as const).some((name) => required.includes(name) && !server.options[name]))
      return refuse(mayNotAsk(server.name));
    return boundError(error, this.truncator.boundFor(server.name, call)).then(pass);
  }

  /** Only its owner can mend a personal account, and no other account is tried in its place. */
  private explain(failure: UpstreamFailure, { name, connection }: RegisteredServer, caller: Caller): Refusal {
    // Some servers list their tools to anyone, and want an account only for a call.
    const needsOwner = connection ? connection.ownerId !== null : caller.snapshot.catalog.accounts.has(name);
    if (failure.reason !== 'unauthorized' || !needsOwner) return failedDispatch(name, failure);
    return {
      ...this.links.explain(connection ? accountRefused(name, connection.label) : accountRequired(name), caller),
      outcome: 'error',
    };
  }
}

function withOutsideServer(outcome: Outcome, plan: Plan): Outcome {
  return plan.kind === 'forward' && plan.server.options.outsideContent
    ? { ...outcome, outsideServer: plan.server.name }
    : outcome;
}

function presentInputRequests(result: JsonObject, plan: ForwardPlan, call: Redacted): Verdict<Outcome> {
  if (!mayAskAll(result.inputRequests, plan.server, call)) return refuse(mayNotAsk(plan.server.name));
  const asks = [...new Set(Object.values(asObject(result.inputRequests)).map((question) => asObject(question).method))];
  const asking = {
    ...passedResult(result, call.record.id),
    requestState: encryptContinuation(result.requestState, plan, call),
  };
  return pass({ reply: { result: asking }, outcome: 'ok', detail: { asks } });
}

/** A server may ask what it likes, whatever it was told that the client can do. */
export function mayAskAll(inputRequests: unknown, { options }: RegisteredServer, context: RequestContext): boolean {
  const capabilities = capabilitiesToward(options, capabilitiesOf(context));
  return Object.values(asObject(inputRequests)).every((question) => mayBeAsked(capabilities, asObject(question)));
}
