import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { atOnce, effectOf, exposingNames } from '../src/index.ts';

const namesOf = (tools, naming) =>
  atOnce(
    exposingNames(
      tools.map((tool) => ({ server: 'up', tool })),
      { prefix: true, maxLength: 50, ...naming },
    ),
  );

describe('exposed names', () => {
  it('are legal, short and distinct, whatever the order', () => {
    const name = fc.oneof(
      fc.string({ unit: 'grapheme', minLength: 1, maxLength: 70 }),
      fc.stringMatching(/^[a._]{1,3}$/),
    );
    fc.assert(
      fc.property(fc.uniqueArray(name), fc.boolean(), (tools, prefix) => {
        const names = namesOf(tools, { prefix });
        for (const exposed of names) expect(exposed).toMatch(/^[\w-]{1,50}$/);
        expect(new Set(names).size).toBe(tools.length);
        expect(namesOf(tools.toReversed(), { prefix })).toEqual(names.toReversed());
      }),
    );
  });

  it("don't let a newcomer take over the name that a cached list has for another tool", () => {
    expect(namesOf(['a.b'])).toEqual(['up__a_b']);
    expect(namesOf(['a.b', 'a_b'])).not.toContain('up__a_b');
  });

  it.each(['search_tools', 'run_code', 'sluice_whoami'])("never take Sluice's own %s", (own) => {
    expect(namesOf([own], { prefix: false })).not.toEqual([own]);
  });
});

describe("a tool's effect", () => {
  it.each([
    ['get_issue', undefined, 'write'],
    ['get_issue', { readOnlyHint: true }, 'read'],
    ['get_workflow_run', { readOnlyHint: true, destructiveHint: true }, 'read'],
    ['find_or_create_user', { readOnlyHint: true }, 'write'],
    ['deleteRepository', { readOnlyHint: true }, 'destructive'],
    ['LIST_ITEM_DELETE', undefined, 'destructive'],
    ['tidy', { destructiveHint: true }, 'destructive'],
    ['get_issue', { readOnlyHint: 'true' }, 'write'],
  ])('of %s with hints %o is %s', (name, annotations, effect) => {
    expect(effectOf(name, { annotations })).toBe(effect);
  });
});
