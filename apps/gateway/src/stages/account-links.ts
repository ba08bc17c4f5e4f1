import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { Refusal } from '@sluice/admission';
import { Settings } from '@sluice/installation';
import { asObject, isObject } from '@sluice/protocol';
import { encryptConnectClaims, type Snapshot, SnapshotCache } from '@sluice/tenants';
import type { Call } from '../call/call.ts';
import type { Caller } from '../model/caller.ts';
import { capabilitiesOf, type RequestContext, StaleSnapshot } from '../model/request-context.ts';
import { RunningCalls } from '../sessions/running-calls.ts';
import { CONNECT_QUESTION } from '../wire/refusal-reply.ts';

const WAIT_MS = 120_000;
const POLL_MS = 500;

/** Sends a person to connect an account. Only a link ever passes through the model. */
@Injectable()
export class AccountLinks {
  constructor(
    private readonly settings: Settings,
    private readonly snapshots: SnapshotCache,
    private readonly running: RunningCalls,
  ) {}

  linkFor({ snapshot, credential }: Caller, server: string): string {
    return `${this.settings.publicUrl}/t/${snapshot.name}/accounts/connect/${encryptConnectClaims(snapshot.keys, credential.principalId, server)}`;
  }

  /** Connecting an account would not help a caller whose key someone else made, so that caller is sent to connect anew. */
  adviceFor(caller: Caller, server: string): { text: string; url: string } {
    const link = this.linkFor(caller, server);
    const never = 'Never ask for a password or a token in the chat.';
    if (caller.credential.access.accountOwner !== undefined)
      return {
        text: `Ask the user to connect an account, and then call again. ${never} The link is theirs alone: ${link}`,
        url: link,
      };
    const { endpoint } = caller.info;
    const query = new URLSearchParams({ for: server, ...(endpoint && { endpoint }) });
    const url = `${this.settings.publicUrl}/t/${caller.snapshot.name}/connect?${query.toString()}`;
    const text =
      'This client was let in by a key that someone else made, so it can use no personal account, even one that is connected. ' +
      `Ask the user to set this client up again as themselves, by signing in or with a key of their own. ${never} The steps are at ${url}`;
    return { text, url };
  }

  /** Adds what to do about a refusal for want of an account. */
  explain(refusal: Refusal, caller: Caller): Refusal {
    return { ...refusal, text: `${refusal.text} ${this.adviceFor(caller, refusal.server!).text}` };
  }

  /** A client that can open a link is asked to, once. Its retry then waits a while for the account. */
  async askForAccount(refusal: Refusal, call: Call): Promise<Refusal> {
    const { request, caller, condition, trace } = call;
    const answer = asObject(request.params.inputResponses)[CONNECT_QUESTION];
    const waits = asObject(answer).action === 'accept' && condition !== undefined;
    if (waits && (await trace.excluding(this.awaitAccount(refusal.server!, call)))) throw new StaleSnapshot();

    const asks =
      capabilitiesOf(call).elicitation?.url && !isObject(answer) && caller.credential.access.accountOwner !== undefined;
    return { ...this.explain(refusal, caller), connectUrl: asks ? this.linkFor(caller, refusal.server!) : undefined };
  }

  private async awaitAccount(server: string, context: RequestContext): Promise<boolean> {
    const { snapshot, credential } = context.caller;
    const indexed = (of: Snapshot | undefined) =>
      of?.catalog.accounts
        .get(server)
        ?.personal.get(credential.principalId)
        ?.filter(({ listed }) => listed.size > 0).length ?? 0;
    const { signal, end } = this.running.begin(context);
    try {
      for (const deadlineMs = Date.now() + WAIT_MS; Date.now() < deadlineMs && !signal.aborted; await sleep(POLL_MS)) {
        if (indexed(await this.snapshots.current(snapshot.name)) > indexed(snapshot)) return true;
      }
      return false;
    } finally {
      end();
    }
  }
}
