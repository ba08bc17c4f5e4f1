import type { CallerView } from '@sluice/policy';
import { checkControls } from './gates/check-controls.ts';
import { checkEffect } from './gates/check-effect.ts';
import { chooseAccount } from './gates/choose-account.ts';
import type { Controls } from './gates/controls.ts';
import { enforceArgumentRules } from './gates/enforce-argument-rules.ts';
import { parseArguments } from './gates/parse-arguments.ts';
import { pinArguments } from './gates/pin-arguments.ts';
import { resolveTool } from './gates/resolve-tool.ts';
import { validateArguments } from './gates/validate-arguments.ts';
import type { PermittedCall, ToolRequest } from './model/calls.ts';
import type { Verdict } from './model/verdict.ts';

/** Every call to a connected tool passes these gates, in this order. */
export function judge(request: ToolRequest, view: CallerView, controls: Controls): Verdict<PermittedCall> {
  return resolveTool(request, view)
    .andThen(parseArguments)
    .andThen((call) => chooseAccount(call, view))
    .andThen((call) => checkControls(call, controls))
    .andThen((call) => checkEffect(request, call))
    .andThen(pinArguments)
    .andThen(validateArguments)
    .andThen((call) => enforceArgumentRules(call, view, controls.principal));
}
