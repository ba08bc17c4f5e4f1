import type { AfterOutsideContent } from '@sluice/contracts';
import type { Access } from './access.ts';

export interface TaintPolicy {
  readonly writes: AfterOutsideContent['writes'];
  readonly until: Date;
}

export function hasTaintPolicy({ roles }: Access): boolean {
  return roles.some(({ spec }) => spec.afterOutsideContent !== undefined);
}

/** The strictest rule that is still running wins, so a short denial gives way to a longer need for approval. */
export function taintPolicyOf({ roles }: Access, readAt: Date, nowMs: number): TaintPolicy | undefined {
  for (const writes of ['deny', 'approval'] as const) {
    const minutes = roles.map(({ spec: { afterOutsideContent: rule } }) =>
      rule?.writes === writes ? rule.minutes : -Infinity,
    );
    const untilMs = readAt.getTime() + Math.max(...minutes) * 60_000;
    if (untilMs > nowMs) return { writes, until: new Date(untilMs) };
  }
  return undefined;
}
