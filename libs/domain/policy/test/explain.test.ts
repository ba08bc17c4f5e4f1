import { EndpointSpec } from '@sluice/contracts';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { CallerView, compileEndpoint, compileRole, compileScope, explain, mayUse } from '../src/index.ts';

const optional = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const patterns = fc.subarray(['*', 'git/*', '*/push', 'git/push', 'git/pull', 'mail/pu*'], { maxLength: 2 });
const EFFECTS = ['read', 'write', 'destructive'];
const effects = optional(fc.subarray(EFFECTS));
const grant = fc.record({ tools: patterns, except: optional(patterns), effects });
const role = fc.record({ grants: fc.array(grant, { maxLength: 3 }), deny: optional(patterns) });
const situation = fc.record({
  roles: fc.array(role, { maxLength: 3 }).map((specs) => specs.map((spec, index) => compileRole(`r${index}`, spec))),
  scopes: optional(
    fc.array(
      fc.record({ tools: patterns, effects }).map((spec) => compileScope('scope', spec)),
      { maxLength: 2 },
    ),
  ),
  endpoint: optional(patterns.map((tools) => compileEndpoint('part', EndpointSpec.parse({ tools })))),
  tool: fc.record({
    name: fc.constant('it'),
    server: fc.constantFrom('git', 'mail'),
    tool: fc.constantFrom('push', 'pull'),
    variantOf: optional(fc.constant('push')),
    effect: fc.constantFrom(...EFFECTS),
    audited: fc.boolean(),
    disabled: fc.constantFrom(false, false, false, true),
    definition: fc.constant({ hash: 'h', body: {} }),
  }),
});

it("gives the gateway's verdict, with reasons that bear it out and name a real rule", () => {
  const seen = new Set();
  fc.assert(
    fc.property(situation, ({ endpoint, tool, ...access }) => {
      const { allowed, reasons } = explain(access, endpoint, tool);
      const view = CallerView.of(
        {
          tools: [tool],
          removed: [],
          resourcesAndPrompts: [],
          accounts: new Map(),
          suspended: new Map(),
          maxNameLength: 50,
        },
        access,
        endpoint,
      );
      const codes = reasons.map(({ code }) => code);

      expect(allowed).toBe(view.find('it') !== undefined);
      expect(new Set(codes.map((code) => code === 'grant.allows'))).toEqual(new Set([allowed]));
      expect(codes.every((code) => ['grant.allows', 'tool.disabled', 'endpoint.excludes'].includes(code))).toBe(
        mayUse(access, tool),
      );
      for (const { role: name, pattern } of reasons.filter((reason) => reason.role)) {
        expect(JSON.stringify(access.roles.find((held) => held.name === name).spec)).toContain(`"${pattern}"`);
      }
      for (const code of codes) seen.add(code);
    }),
    { numRuns: 5000 },
  );
  expect(seen.size).toBe(9);
});
