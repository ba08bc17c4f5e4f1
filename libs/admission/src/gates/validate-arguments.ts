import type { FrozenCall, ValidatedCall } from '../calls.ts';
import { invalidArguments } from '../refusals/invalid-arguments.ts';
import { pass, refuse, type Verdict } from '../verdict.ts';

export function validateArguments(call: FrozenCall): Verdict<ValidatedCall> {
  const faults = call.tool.definition.validator.faultsOf(call.arguments);
  return faults.length === 0 ? pass({ ...call, stage: 'validated' }) : refuse(invalidArguments(call.tool, faults));
}
