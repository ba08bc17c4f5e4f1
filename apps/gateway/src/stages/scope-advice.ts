import { Injectable } from '@nestjs/common';
import type { Refusal } from '@sluice/admission';
import { Settings } from '@sluice/installation';
import { hashSecret } from '@sluice/secrets';
import { LRUCache } from 'lru-cache';
import type { Caller } from '../model/caller.ts';
import { habitsOf } from '../model/client-habits.ts';
import type { RequestContext } from '../model/request-context.ts';

const RETRY_MS = 60_000;

/** Says how to get a scope that a token lacks, and chooses between challenging the client and telling its model. */
@Injectable()
export class ScopeAdvice {
  /** The token that was challenged lately, by its grant and the scope. */
  private readonly challenged = new LRUCache<string, string>({ max: 10_000, ttl: RETRY_MS });

  constructor(private readonly settings: Settings) {}

  /** A refusal that keeps its `scope` becomes an HTTP challenge. One without it is answered in band. */
  explain({ scope, ...refusal }: Refusal, { caller, client, script }: RequestContext): Refusal {
    const told = { ...refusal, text: `${refusal.text} ${this.wayTo(scope!, caller)}` };
    return script || habitsOf(client).cannotStepUp || this.hasTried(scope!, caller) ? told : { ...told, scope };
  }

  private wayTo(scope: string, { snapshot, credential: { grantId } }: Caller): string {
    if (grantId === undefined) return 'Ask the user to sign this client in again, or get it a token, with that scope.';
    const link = `${this.settings.publicUrl}/t/${snapshot.name}/me/grants/${grantId}?scope=${encodeURIComponent(scope)}`;
    return `Ask the user to allow it at this link, and then call again: ${link}`;
  }

  /** Clients on the official 1.x SDK answer a challenge by refreshing their token, which gains nothing, and then give up. */
  private hasTried(scope: string, { credential: { grantId }, info }: Caller): boolean {
    if (grantId === undefined) return false;
    const [key, token] = [`${grantId} ${scope}`, hashSecret(info.secret!)];
    const before = this.challenged.get(key);
    if (before === undefined) this.challenged.set(key, token);
    return before !== undefined && before !== token;
  }
}
