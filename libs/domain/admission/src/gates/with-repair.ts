import { repairArguments } from '@sluice/catalog';
import type { ChosenCall, PermittedCall } from '../model/calls.ts';
import { pass, refuse, type Verdict } from '../model/verdict.ts';

/** Runs the gates, and runs them all again on repaired arguments if they found those invalid. So rules judge what the server will receive. */
export function withRepair(
  call: ChosenCall,
  gates: (call: ChosenCall) => Verdict<PermittedCall>,
): Verdict<PermittedCall> {
  const first = gates(call);
  if (first.refusal?.code !== 'arguments.invalid') return first;
  const { arguments: args, paths: repaired } = repairArguments(call.arguments, call.tool.definition.inputSchema);
  if (repaired.length === 0) return first;
  const { value, refusal } = gates({ ...call, arguments: args });
  return refusal ? refuse({ ...refusal, detail: { ...refusal.detail, repaired } }) : pass({ ...value, repaired });
}
