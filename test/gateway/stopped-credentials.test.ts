import { codeOf, textOf, tool, until } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { addLibrary, EVERYTHING } from '../protocol/library-server.ts';
import { useSharedStack } from '../use-stack.ts';

const stack = useSharedStack();

const BODY = 'Zq81Lm4Vx7Tb2Kc9Wd5Hs3Yf6Rn0Jp1Ug8Ae';
const TOKEN = `ghp_${BODY}`;
const PIECE = BODY.slice(10, 22);

async function setUp(role = {}) {
  const { tenant, upstream } = await stack.tenantWithServer({ tools: [tool('echo'), tool('send')] });
  await tenant.admin.put('settings', { refuseCredentials: true, capturePayloads: true });
  const grants = [{ tools: ['up/echo', 'lib/*'] }, { tools: ['up/send'], approval: true }];
  const agent = await tenant.agent({ ...EVERYTHING, grants, codeMode: true, ...role });

  /** The agent's records with their payloads, and the tenant's approvals. */
  async function kept() {
    await tenant.recordOf(await agent.call('sluice_whoami'));
    const records = (await tenant.records()).filter(({ actor }) => actor.name === agent.principal);
    const payloads = await Promise.all(records.map(({ id }) => tenant.admin.send('GET', `audit/payloads/${id}`)));
    return JSON.stringify([records, payloads.map(({ body }) => body), await tenant.admin.all('approvals')]);
  }
  return { tenant, upstream, agent, kept };
}

describe.concurrent('a credential that is stopped in a script', () => {
  it.each([
    ['uncaught', `await tools.up.echo({ text: '${TOKEN}' });`],
    ['cut short in the list of calls', `await tools.up.echo({ pad: '${'x'.repeat(72)}', text: ' ${TOKEN}' });`],
    ['known only by its name', `const k = '${BODY}'; console.log(k); await tools.up.echo({ api_key: k });`],
    [
      'put together, and thrown',
      `const k = 'ghp_' + '${BODY}'; await tools.up.echo({ k }).catch(() => { throw new Error(k.slice(4)); });`,
    ],
    ['sent to no tool', `const k = '${BODY}'; await tools.up.typo({ password: k });`],
    ['the name of a tool', `await tools.up['ghp_' + '${BODY}']({});`],
    [
      'sent again under another name',
      `const k = '${BODY}'; await tools.up.echo({ api_key: k }).catch(() => {}); await tools.up.send({ note: k });`,
    ],
  ])('is kept nowhere when it is %s', async (_, code) => {
    const { upstream, agent, kept } = await setUp();
    const result = await agent.call('run_code', { code });

    expect(codeOf(result)).toBe('code.failed');
    expect(upstream.calls).toHaveLength(0);
    const all = await kept();
    expect(all).toContain('await tools.up');
    expect(all + textOf(result)).not.toContain(PIECE);
  });

  it('is in no page of a long output', async () => {
    const { agent } = await setUp({ limits: { maxResultTokens: 500 } });
    const code = `const k = '${BODY}'; console.log('word '.repeat(2000), 'Last', k); await tools.up.echo({ secret: k });`;
    const handle = (await agent.call('run_code', { code }))._meta['sluice/result'];

    expect(textOf(await agent.call('sluice_read_result', { handle, query: 'Last' }))).toContain(
      'Last MASKED_CREDENTIAL',
    );
  });
});

describe.concurrent('a credential outside a script', () => {
  it('is kept nowhere, whichever request carries it', async () => {
    const { tenant, agent, kept } = await setUp();
    const library = await addLibrary(stack, tenant, 'lib');
    await until('the prompt', async () => (await agent.request('prompts/list')).body.result.prompts[0]);

    await agent.call(TOKEN);
    await agent.call('execute_tool', { name: TOKEN });
    await agent.call('execute_tool', { name: 'up__typo', arguments: `{"password": ["${BODY}"]}` });
    await agent.call('up__echo', { api_key: BODY, note: `It is ${BODY}.` });
    await agent.call('get_tool_details', { names: [TOKEN] });
    await agent.request('prompts/get', { name: TOKEN });
    await agent.request('prompts/get', { name: 'lib__greet', arguments: { who: TOKEN } });
    await agent.request('resources/read', { uri: `none://${TOKEN}` });
    const ref = { type: 'ref/prompt', name: 'lib__greet' };
    const { body } = await agent.request('completion/complete', { ref, argument: { name: 'who', value: TOKEN } });

    expect(await kept()).not.toContain(PIECE);
    expect([body.error.data.code, library.count('completion/complete')]).toEqual(['policy.denied', 0]);
  });
});
