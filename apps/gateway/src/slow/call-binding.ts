import { hash } from 'node:crypto';
import type { Call, ForwardPlan } from '../call/call.ts';

/** What makes two calls the same: the caller, the account, the tool and the final arguments, by whichever way they came. */
export function callBindingOf({ server, params }: ForwardPlan, { caller, record }: Call): string {
  return hash(
    'sha256',
    JSON.stringify([caller.credential.actor.id, server.id, params.name, record.facts.argumentsDigest]),
  );
}
