import { RoleSpec, ScopeSpec } from '@sluice/contracts';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compileRole, compileScope, limitsOf, mayUse, Patterns } from '../src/index.ts';

const access = (roles, scopes?) => ({
  roles: roles.map((spec) => compileRole('role', RoleSpec.parse(spec))),
  scopes: scopes?.map((spec) => compileScope('scope', ScopeSpec.parse(spec))),
});
const granting = (grant) => ({ grants: [grant] });
const TOOL = { server: 'git', tool: 'push', effect: 'write', audited: false };
const ALL = granting({ tools: ['*'] });

describe('a pattern', () => {
  it('matches as its regular expression would', () => {
    const word = (...letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 7 });
    fc.assert(
      fc.property(word('a', 'b', '*'), word('a', 'b', '/'), (pattern, tool) => {
        const expected = new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(tool);
        return new Patterns([`git/${pattern}`]).match({ server: 'git', tool }) === expected;
      }),
      { numRuns: 2000 },
    );
  });

  it("is not fooled by a slash in a tool's name", () => {
    expect(new Patterns(['*/list_*']).match({ server: 'git', tool: 'drop/list_all' })).toBe(false);
  });
});

describe('a tool', () => {
  const excepting = granting({ tools: ['*'], except: ['git/push'] });

  it.each([
    ['is closed without a grant', [{}], undefined, false],
    ['is closed by an exception', [excepting], undefined, false],
    ["is open despite another grant's exception", [excepting, ALL], undefined, true],
    ["is closed by any role's deny", [ALL, { deny: ['git/*'] }], undefined, false],
    ['is closed by an empty list of scopes', [ALL], [], false],
    ["is closed by a scope's effects", [ALL], [{ tools: ['*'], effects: ['read'] }], false],
    ['is open through any one scope', [ALL], [{}, { tools: ['git/*'] }], true],
    ['is not opened by a scope alone', [], [{ tools: ['*'] }], false],
  ])('%s', (_, roles, scopes, open) => {
    expect(mayUse(access(roles, scopes), TOOL)).toBe(open);
  });

  it('that is destructive needs its name, its effect or an audited server', () => {
    const tool = { ...TOOL, effect: 'destructive' };
    expect(mayUse(access([ALL]), tool)).toBe(false);
    expect(mayUse(access([ALL]), { ...tool, audited: true })).toBe(true);
    expect(mayUse(access([granting({ tools: ['git/push'] })]), tool)).toBe(true);
    expect(mayUse(access([granting({ tools: ['*'], effects: ['destructive'] })]), tool)).toBe(true);
  });
});

it('gives a principal the highest limit that its roles state, else the default', () => {
  const roles = [{ limits: { callsPerMinute: 5 } }, { limits: { callsPerMinute: 9 } }, {}];
  expect(limitsOf(access(roles))).toMatchObject({ callsPerMinute: 9, maxResultTokens: 25_000 });
});
