import { isFaultOf } from '@sluice/catalog';
import type { PinnedCall, ValidatedCall } from '../model/calls.ts';
import { pass, refuse, type Verdict } from '../model/verdict.ts';
import { invalidArguments } from '../refusals/invalid-arguments.ts';

export function validateArguments(call: PinnedCall): Verdict<ValidatedCall> {
  const faults = call.tool.definition.validator.faultsOf(call.arguments);
  if (faults.length === 0) return pass({ ...call, stage: 'validated' });
  // A message about a pinned argument could show a part of its value.
  const told = faults.map((fault) => {
    const hidden = call.tool.hiddenArguments.find((name) => isFaultOf(name, fault));
    return hidden === undefined ? fault : `the arguments don't go with the value that is frozen for ${hidden}`;
  });
  return refuse(invalidArguments(call.tool, [...new Set(told)]));
}
