import type { Shortage } from '@sluice/budgets';
import type { Refusal } from '../model/verdict.ts';

const UNITS = { callsPerMinute: 'calls a minute', tokensPerHour: 'tokens an hour' };

export function quotaExceeded(whose: 'principal' | 'tenant', { of, limit, retryAfterMs }: Shortage): Refusal {
  const owner = whose === 'tenant' ? "Your organisation's" : 'Your';
  return {
    code: 'quota.exceeded',
    text:
      `The call was not made. ${owner} quota of ${limit} ${UNITS[of]} is used up, and none remains. ` +
      `It refills steadily: try again in ${Math.ceil(retryAfterMs / 1000)} s.`,
  };
}
