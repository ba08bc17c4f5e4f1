import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { Refusal } from '@sluice/admission';
import { Settings } from '@sluice/installation';
import { asObject, isObject, type Reply } from '@sluice/protocol';
import { encryptConnectClaims, Snapshots } from '@sluice/tenants';
import type { Admission } from '../audit/admission.ts';
import type { Caller } from '../callers/caller.ts';
import { RunningCalls } from '../calls/running-calls.ts';
import { type Exchange, StaleSnapshot } from '../exchange.ts';

/** The key of Sluice's own question among `inputRequests`. No server ever sees its answer. */
export const CONNECT_QUESTION = 'sluice/connect';

const WAIT_MS = 120_000;
const POLL_MS = 500;

/** Sends a person to connect an account. Only a link ever passes through the model. */
@Injectable()
export class Connecting {
  constructor(
    private readonly settings: Settings,
    private readonly snapshots: Snapshots,
    private readonly running: RunningCalls,
  ) {}

  linkFor({ snapshot, credential }: Caller, server: string): string {
    return `${this.settings.publicUrl}/t/${snapshot.name}/accounts/connect/${encryptConnectClaims(snapshot.keys, credential.principalId, server)}`;
  }

  /** Adds what to do about a refusal for want of an account. */
  explain(refusal: Refusal, caller: Caller): Refusal {
    const advice =
      caller.credential.access.accountOwner === undefined
        ? 'This key was made by someone else, so it can use no personal account. The user must sign in themselves, at'
        : 'Ask the user to connect one, and then call again. Never ask for a password or a token in the chat. The link is theirs alone:';
    return { ...refusal, text: `${refusal.text} ${advice} ${this.linkFor(caller, refusal.server!)}` };
  }

  /** A client that can open a link is asked to, once. Its retry then waits a while for the account. */
  async refuse(refusal: Refusal, admission: Admission, exchange: Exchange): Promise<Reply> {
    const { request, caller, peer } = exchange;
    const answer = asObject(request.params.inputResponses)[CONNECT_QUESTION];
    if (
      asObject(answer).action === 'accept' &&
      exchange.condition !== undefined &&
      (await exchange.operation.excluding(this.awaitAccount(refusal.server!, exchange)))
    )
      throw new StaleSnapshot();

    const reply = await admission.refuse(this.explain(refusal, caller));
    const asks =
      peer.capabilities.elicitation?.url && !isObject(answer) && caller.credential.access.accountOwner !== undefined;
    if (!asks || !reply.result) return reply;
    const params = {
      mode: 'url',
      url: this.linkFor(caller, refusal.server!),
      message: `Connect your account on ${refusal.server}.`,
    };
    return {
      result: {
        resultType: 'input_required',
        inputRequests: { [CONNECT_QUESTION]: { method: 'elicitation/create', params } },
        _meta: reply.result._meta,
      },
    };
  }

  private awaitAccount(server: string, exchange: Exchange): Promise<boolean> {
    const { snapshot, credential } = exchange.caller;
    const indexed = (of: typeof snapshot | undefined) =>
      of?.catalog.accounts
        .get(server)
        ?.personal.get(credential.principalId)
        ?.filter(({ listed }) => listed.size > 0).length ?? 0;
    return this.running.during(exchange, async (cancellation) => {
      for (
        const deadlineMs = Date.now() + WAIT_MS;
        Date.now() < deadlineMs && !cancellation.cancelled;
        await sleep(POLL_MS)
      ) {
        if (indexed(await this.snapshots.current(snapshot.name)) > indexed(snapshot)) return true;
      }
      return false;
    });
  }
}
