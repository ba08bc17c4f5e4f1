import type { FieldError, Grant, RoleSpec } from '@sluice/contracts';
import type { JsonObject } from '@sluice/protocol';
import { LRUCache } from 'lru-cache';
import { ArgumentRule, InvalidRule, type RuleAnswer, type RulePrincipal } from './argument-rule.ts';

/** Rules are cached by their source, so that a new snapshot compiles nothing again. */
const RULES = new LRUCache<string, ArgumentRule | InvalidRule>({
  max: 2000,
  memoMethod(source) {
    try {
      return new ArgumentRule(source);
    } catch (error) {
      if (error instanceof InvalidRule) return error;
      throw error;
    }
  },
});

export function judgeGrant({ when }: Grant, args: JsonObject, principal: RulePrincipal): RuleAnswer {
  if (when === undefined) return true;
  const rule = RULES.memo(when);
  return rule instanceof InvalidRule ? 'it is not valid' : rule.judge(args, principal);
}

export function faultsOfRules({ grants }: RoleSpec): FieldError[] {
  return grants.flatMap(({ when }, at) => {
    const rule = when === undefined ? undefined : RULES.memo(when);
    return rule instanceof InvalidRule ? { field: `grants.${at}.when`, message: rule.message } : [];
  });
}
