import type { FrozenCall, PermittedCall } from '../calls.ts';
import { invalidArguments } from '../refusals/invalid-arguments.ts';
import { pass, refuse, type Verdict } from '../verdict.ts';

export function validateArguments(call: FrozenCall): Verdict<PermittedCall> {
  const faults = call.tool.definition.validator.faultsOf(call.arguments);
  return faults.length === 0 ? pass({ ...call, stage: 'permitted' }) : refuse(invalidArguments(call.tool, faults));
}
