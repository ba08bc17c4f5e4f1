import { until } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { problemOf } from '../api/problem.ts';
import { useSharedStack } from '../use-stack.ts';
import { harnessOf } from './harness.ts';

const stack = useSharedStack();

const CANDIDATES = [
  ['billing', 1800, 0.91],
  ['refunds', 2400, 0.88],
  ['dunning', 3100, 0.42],
  ['legacy', 2900, 0.31],
  ['tax', 2600, 0.77],
  ['macros', 1500, 0.19],
  ['crm', 4200, 0.08],
].map(([label, tokens, score]) => ({ label, tokens, score }));
const CRM_FIRST = CANDIDATES.map((each) => (each.label === 'crm' ? { ...each, score: 0.95 } : each));
const BEST = ['billing', 'refunds', 'tax'];

async function setUp() {
  const tenant = await stack.tenant();
  return { tenant, ...harnessOf(tenant, await tenant.agent({})) };
}

describe.concurrent('a window of 8,000 tokens and 5 retrievals', () => {
  it.each([
    ['in order', {}, {}, ['billing', 'refunds', 'dunning'], 7300, ['legacy', 'tokens', /token budget/]],
    ['keeping 3', {}, { keep: 3 }, BEST, 6800],
    [
      'keeping 3, crm first',
      {},
      { keep: 3, candidates: CRM_FIRST },
      ['crm', 'billing'],
      6000,
      ['refunds', 'tokens', /token budget/],
    ],
    [
      'sealed',
      { stage: 'request' },
      { keep: 3, late: true },
      BEST,
      6800,
      ['late', 'sealed', /sealed before generation/],
    ],
    ['left open', { stage: 'generation' }, { keep: 3, late: true }, [...BEST, 'late'], 7700],
    [
      'capped at 2',
      { maxRetrievals: 2 },
      { keep: 3 },
      ['billing', 'refunds'],
      4200,
      ['tax', 'retrievals', /retrieval cap/],
    ],
  ])('admits what fits: %s', async (_, spec, { late, ...offer }, admitted, tokens, refused = undefined) => {
    const { rest, open } = await setUp();
    const at = await open(spec);
    let answer = await rest.post(`${at}/admissions`, { candidates: CANDIDATES, ...offer });
    expect(answer.admitted.length + answer.refused.length + answer.skipped.length).toBe(CANDIDATES.length);
    if (late) {
      await rest.post(`${at}/begin-generation`);
      answer = await rest.post(`${at}/admissions`, { candidates: [{ label: 'late', tokens: 900 }] });
    }
    const [label, code = null, reason = ''] = refused ?? [];
    const refusal = { label, code, reason: expect.stringMatching(reason) };
    expect(answer.refused).toEqual(refused ? [refusal] : []);
    expect(await rest.get(at)).toMatchObject({ admitted, tokens, retrievals: admitted.length, frozenCode: code });
  });

  it('stays open after an oversized document, if it only refuses', async () => {
    const { rest, open, admit } = await setUp();
    const at = await open({ onOverflow: 'refuse' });
    expect((await admit(at, 8001)).refused).toMatchObject([{ code: 'tokens' }]);
    expect((await admit(at, 8000)).refused).toEqual([]);
    expect(await rest.get(at)).toMatchObject({ tokens: 8000, retrievals: 1, frozenCode: null });
  });

  it('keeps its first reason through compaction, generation and closing, and records each', async () => {
    const { tenant, rest, open, admit } = await setUp();
    const at = await open();
    await admit(at, 7000);
    await admit(at, 2000);
    expect(problemOf(await rest.send('POST', `${at}/compactions`, { evictedTokens: 7001 }))).toBe(
      '400 request.invalid evictedTokens',
    );
    await rest.post(`${at}/compactions`, { evictedTokens: 6000, summaryTokens: 500 });
    expect((await admit(at, 1)).refused).toMatchObject([{ code: 'tokens' }]);
    await rest.post(`${at}/begin-generation`);
    await rest.post(`${at}/close`, { reason: 'Done.' });
    const window = await rest.post(`${at}/close`, { reason: 'Again.' });
    expect(window).toMatchObject({ tokens: 1500, spentTokens: 7000, frozenCode: 'tokens', closedReason: 'Done.' });

    expect((await rest.all(`${at}/events`)).map(({ kind, total }) => `${kind} ${total}`).join(', ')).toBe(
      'admitted 7000, refused 7000, frozen 7000, compacted 1500, refused 1500, generation 1500, closed 1500',
    );
    const kinds = async () => (await tenant.records(`window=${window.id}`)).map(({ kind }) => kind.slice(7));
    await until('the last record', async () => (await kinds()).find((kind) => kind === 'close'));
    expect((await kinds()).join(' ')).toBe('open admit admit freeze compact admit generation close');
  });

  it("gives a child its own budget, counts the child's spend, and closes it", async () => {
    const { rest, open, admit } = await setUp();
    const root = await open();
    const child = await open({}, root);
    const grandchild = await open({}, child);
    for (const at of [root, child, grandchild]) await admit(at, 5000);
    expect(await rest.post(`${root}/close`)).toMatchObject({ tokens: 5000, spentTokens: 15_000, frozenCode: 'closed' });
    expect(await rest.get(grandchild)).toMatchObject({ spentTokens: 5000, frozenCode: 'closed' });
  });

  it('is unknown to another principal, unless that one manages windows', async () => {
    const { tenant, open } = await setUp();
    const at = await open();
    const other = harnessOf(tenant, await tenant.agent({}));
    for (const action of ['begin-generation', 'close', 'keys'])
      expect(problemOf(await other.rest.send('POST', `${at}/${action}`))).toBe('404 resource.not_found');
    await expect(other.open({}, at)).rejects.toThrow('404');
    expect(await other.rest.all('windows')).toEqual([]);

    expect((await tenant.admin.get('windows/endings')).items).toEqual([{ owner: null, frozenCode: null, windows: 1 }]);
    expect(problemOf(await tenant.admin.send('POST', `${at}/keys`))).toBe('404 resource.not_found');
    expect(await tenant.admin.post(`${at}/close`)).toMatchObject({ frozenCode: 'closed' });
  });
});
