import type { AfterOutsideContent } from '@sluice/contracts';
import { expect, it } from 'vitest';
import { compileRole, taintPolicyOf } from '../src/index.ts';

it('applies the strictest rule that is still running', () => {
  const rules: (AfterOutsideContent | undefined)[] = [
    { writes: 'approval', minutes: 60 },
    undefined,
    { writes: 'deny', minutes: 5 },
    { writes: 'approval', minutes: 10 },
  ];
  const roles = rules.map((afterOutsideContent) => compileRole('role', { grants: [], afterOutsideContent }));
  const after = (minutes: number) => taintPolicyOf({ roles, scopes: undefined }, new Date(0), minutes * 60_000);

  expect(after(4)).toEqual({ writes: 'deny', until: new Date(300_000) });
  expect(after(5)).toEqual({ writes: 'approval', until: new Date(3_600_000) });
  expect(after(60)).toBeUndefined();
});
