import type { ChosenCall, ControlledCall } from '../model/calls.ts';
import { pass, refuse, type Verdict } from '../model/verdict.ts';
import { type Controls, refusalIfCredential, refusalIfFrozen } from './controls.ts';

// This runs after the account is chosen, since its version of the tool decides the effect. It runs before pinned arguments are
// merged, since an administrator may have put a credential there on purpose.
export function checkControls(call: ChosenCall, controls: Controls): Verdict<ControlledCall> {
  const { tool, connection, arguments: args } = call;
  const refusal = refusalIfFrozen(controls, tool.server, tool.effect !== 'read') ?? refusalIfCredential(controls, args);
  return refusal
    ? refuse({ ...refusal, about: tool })
    : pass({ stage: 'controlled', tool, connection, arguments: args });
}
