import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Agent, codeOf, textOf, textReply, until } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { problemOf } from '../api/problem.ts';
import { useSharedStack } from '../use-stack.ts';
import { harnessOf, idOf } from './harness.ts';

const stack = useSharedStack();
const HUNDRED_TOKENS = ' word'.repeat(100);

async function setUp(spec = {}) {
  const { tenant, upstream, agent } = await stack.tenantWithServer({}, { maxConcurrent: 100, ...spec });
  upstream.scripts['tools/call'] = () => textReply(HUNDRED_TOKENS);
  return { tenant, upstream, ...harnessOf(tenant, agent) };
}

describe.concurrent('a call in a window', () => {
  it("shares the ledger with the harness's documents, is withheld if it doesn't fit, and then isn't made", async () => {
    const { tenant, upstream, agent, rest, open, admit, callIn } = await setUp();
    const at = await open({ maxTokens: 250 });
    await admit(at, 100);
    const byHeader = { id: 1, method: 'tools/call', params: { name: 'up__echo' } };
    expect(textOf((await agent.legacy(byHeader, { 'sluice-window': idOf(at) })).body.result)).toBe(HUNDRED_TOKENS);

    const [withheld, refused] = [await callIn(at), await callIn(at)];
    expect(textOf(withheld)).toContain('had 50 left');
    expect(await tenant.recordOf(withheld)).toMatchObject({
      code: 'result.withheld',
      outcome: 'withheld',
      window: idOf(at),
    });
    expect(await tenant.recordOf(refused)).toMatchObject({ code: 'window.frozen', decision: 'refused' });
    expect(upstream.calls).toHaveLength(2);
    expect(await rest.get(at)).toMatchObject({ admitted: ['document', 'up/echo'], tokens: 200, retrievals: 2 });
    expect(codeOf(await agent.call('up__echo'))).toBeUndefined();
  });

  it.each([
    ['is charged, although a later one has passed the cap', undefined, ['up/echo']],
    ['is withheld if that window is then closed', 'close', []],
    ['is withheld if that window is then sealed', 'begin-generation', []],
  ])('that is under way %s', async (_, act, admitted) => {
    const { upstream, rest, open, callIn } = await setUp();
    const at = await open({ maxRetrievals: 1, stage: 'request' });
    const release = upstream.hold('tools/call');
    const call = callIn(at);
    await until('the call to arrive', () => upstream.calls[0]);
    expect(codeOf(await callIn(at))).toBe('window.frozen');
    if (act) await rest.post(`${at}/${act}`, {});
    release();
    expect(codeOf(await call)).toBe(act && 'result.withheld');
    expect(await rest.get(at)).toMatchObject({ admitted });
  });

  it('costs no retrieval if it is a search or brings nothing, and a list is never refused', async () => {
    const { tenant, upstream, rest, open, bind } = await setUp();
    await tenant.admin.put('endpoints/few', { tools: ['*'], collapse: 'always' });
    const at = await open();
    const agent = (await bind(at)).agent.at(`${tenant.mcpUrl}/few`);
    await agent.call('search_tools', { query: 'echo' });
    await upstream.stop();
    expect(codeOf(await agent.call('up__echo'))).toBe('upstream.unavailable');
    const window = await rest.post(`${at}/begin-generation`);
    expect(window).toMatchObject({ admitted: ['search_tools'], retrievals: 0 });
    expect(window.tokens).toBeGreaterThan(0);
    expect(codeOf(await agent.call('search_tools', { query: 'echo' }))).toBe('window.frozen');
    expect(await agent.names()).toContain('search_tools');
  });

  it("is not made in another principal's window, or in what is none", async () => {
    const { tenant, upstream, open } = await setUp();
    const other = harnessOf(tenant, await tenant.agent());
    for (const at of [await open(), 'windows/none']) expect(codeOf(await other.callIn(at))).toBe('window.unknown');
    expect(upstream.calls).toEqual([]);
  });

  it('passes the mark of outside content up to every window above', async () => {
    const { rest, open, callIn } = await setUp({ outsideContent: true });
    const root = await open();
    const [reader, sibling] = [await open({}, root), await open({}, root)];
    await callIn(reader);
    const windows = await Promise.all([root, reader, sibling].map(rest.get));
    expect(windows.map(({ outsideContent }) => outsideContent)).toEqual([true, true, false]);
  });

  it('is run by the example until the window freezes', async () => {
    const { tenant, agent } = await setUp();
    const args = ['examples/agent-loop.mjs', stack.sluice.url, tenant.name, 'up__echo'];
    const { stdout } = await promisify(execFile)(process.execPath, args, { env: { SLUICE_KEY: agent.key } });
    expect(stdout).toContain('4500 tokens in 5 retrievals, frozen by: retrievals');
  });
});

describe.concurrent('a bound key', () => {
  it('charges its window whatever it names, and opens no way out', async () => {
    const { tenant, agent, rest, open, bind } = await setUp();
    await tenant.operator.put(`roles/${agent.principal}`, { grants: [{ tools: ['*'] }], permissions: ['*'] });
    const [at, elsewhere] = [await open({ maxRetrievals: 1 }), await open()];
    const bound = await bind(at);
    const terms = { stage: 'request', maxTokens: 1, maxRetrievals: 1 };
    const later = new Date(Date.now() + 7_200_000).toISOString();
    for (const [path, body, problem] of [
      ['windows', terms, '403 permission.escalation parent'],
      ['windows', { ...terms, parent: idOf(elsewhere) }, '404 resource.not_found'],
      ['windows', { ...terms, parent: idOf(at), maxTokens: 8001 }, '403 permission.escalation maxTokens'],
      [`${at}/compactions`, { evictedTokens: 0 }, '403 permission.denied'],
      [`${at}/keys`, { expiresAt: later }, '403 permission.escalation expiresAt'],
      [`${elsewhere}/keys`, {}, '404 resource.not_found'],
      [`principals/${agent.principal}/keys`, {}, '401 auth.invalid'],
    ]) {
      expect(problemOf(await bound.rest.send('POST', path, body)), path).toBe(problem);
    }

    const inReserve = await bound.bind(await bound.open(terms, at));
    expect(codeOf(await bound.callIn(elsewhere))).toBeUndefined();
    expect(codeOf(await bound.callIn(elsewhere))).toBe('window.frozen');
    expect(codeOf(await inReserve.agent.call('up__echo'))).toBe('window.frozen');
    await expect(bound.open(terms, at)).rejects.toThrow('window.frozen');
    expect(await rest.get(elsewhere)).toMatchObject({ tokens: 0 });
  });

  it('gets no way into a child that the harness opened', async () => {
    const { open, bind } = await setUp();
    const at = await open({ maxTokens: 100 });
    const [bound, wider] = [await bind(at), await open({}, at)];
    const belowWider = await (await bind(wider)).open({}, wider);
    for (const other of [wider, belowWider]) {
      await expect(bound.bind(other)).rejects.toThrow('permission.escalation');
      await expect(bound.open({}, other)).rejects.toThrow('permission.escalation');
    }
  });

  it('ends with the key that made it', async () => {
    const { tenant, agent, open, bind } = await setUp();
    const bound = await bind(await open());
    await tenant.admin.delete(`keys/${agent.keyId}`);
    expect((await bound.agent.request('tools/list')).status).toBe(401);
    expect(problemOf(await bound.rest.send('GET', 'windows'))).toBe('401 auth.invalid');
  });

  it('can be made with an OAuth token, which no other route takes, and keeps its scopes', async () => {
    const { tenant, agent } = await setUp();
    await tenant.admin.put('scopes/nothing', { tools: ['none/*'] });
    const client = await tenant.admin.post(`principals/${agent.principal}/clients`, { scopes: ['nothing'] });
    const response = await fetch(client.tokenUrl, {
      method: 'POST',
      headers: { authorization: `Basic ${btoa(`${client.clientId}:${client.clientSecret}`)}` },
      body: new URLSearchParams({ grant_type: 'client_credentials', resource: tenant.mcpUrl }),
    });
    const harness = harnessOf(tenant, new Agent(agent.url, (await response.json()).access_token));
    expect(problemOf(await harness.rest.send('GET', 'roles'))).toBe('401 auth.invalid');
    const bound = await harness.bind(await harness.open());
    expect((await bound.agent.request('tools/call', { name: 'up__echo' })).status).toBe(403);
  });
});

it('is never overspent by 100 parallel calls on two gateways, and no restart thaws it', async () => {
  const { tenant, upstream, agent, rest, open, bind } = await setUp();
  const replica = await stack.replica(['--only', 'gateway']);
  const urls = [agent.url, `${replica.url}/mcp/${tenant.name}`];
  async function flood(spec) {
    const at = await open(spec);
    const bound = (await bind(at)).agent;
    const results = await Promise.all(Array.from({ length: 100 }, (_, n) => bound.at(urls[n % 2]).call('up__echo')));
    return { bound, shown: results.filter((result) => !codeOf(result)).length, ...(await rest.get(at)) };
  }

  expect(await flood({ maxRetrievals: 5 })).toMatchObject({ shown: 5, tokens: 500, frozenCode: 'retrievals' });
  expect(upstream.calls).toHaveLength(5);
  const { bound, ...window } = await flood({ maxTokens: 1050, maxRetrievals: 100 });
  expect(window).toMatchObject({ shown: 10, tokens: 1000, retrievals: 10, frozenCode: 'tokens' });

  await replica.stop();
  await replica.start();
  expect(codeOf(await bound.at(urls[1]).call('up__echo'))).toBe('window.frozen');
});
