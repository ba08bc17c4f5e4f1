import { codeOf, textOf, tool, until } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';

const stack = useSharedStack();

const text = { type: 'string' };
const search = (properties) => tool('search', { inputSchema: { type: 'object', properties } });
const FIRST = search({ words: text, folder: text, drive: text });
const ARGUMENT = /"(folder|drive)"/;
const SPEC = { tool: 'search', frozen: { folder: 'Zanzibar', drive: 'Timbuktu' } };

async function setUp({ review = 'flagged', spec = SPEC } = {}) {
  const { tenant, upstream } = await stack.tenantWithServer({ tools: [FIRST] }, { review });
  const { admin } = tenant;
  await admin.put('servers/up/variants/hr', spec);
  const agent = await tenant.agent({ grants: [{ tools: ['up/hr'] }], codeMode: true });
  let runs = 1;
  async function publish(listed) {
    upstream.tools = [listed];
    await admin.post('servers/up/reindex');
    runs++;
    await until('the listing', async () => (await tenant.records('kind=server.indexed')).length === runs);
  }
  const recorded = (kind) => until(kind, async () => (await tenant.records(`kind=${kind}`))[0]);
  return { tenant, admin, upstream, agent, publish, recorded };
}

describe.concurrent('a variant whose tool changes', () => {
  it.each([
    ['renames', search({ words: text, folder_id: text, drive: text })],
    ['retypes', search({ words: text, folder: { type: 'integer' }, drive: text })],
    ['no longer declares', tool('search')],
  ])('stops if the server %s a frozen argument, and resumes when it is back', async (_, changed) => {
    const { admin, upstream, agent, publish, recorded } = await setUp();
    await publish(changed);

    const refused = await agent.call('up__hr', { words: 'pay', folder_id: 'LEGAL' });
    expect([codeOf(refused), upstream.calls.length, await agent.names()]).toEqual([
      'tool.held',
      0,
      ['get_tool_details', 'run_code'],
    ]);
    expect(textOf(refused)).toMatch(ARGUMENT);
    const stopped = { status: 'stopped', reason: expect.stringMatching(ARGUMENT) };
    expect(await admin.get('servers/up/variants/hr')).toMatchObject(stopped);
    expect(await admin.get('tools/up/hr')).toMatchObject(stopped);
    expect(await admin.all('variants?status=stopped')).toMatchObject([{ server: 'up', name: 'hr' }]);
    expect(await recorded('variant.stopped')).toMatchObject({ target: 'servers/up/variants/hr', server: 'up' });

    await publish(FIRST);
    expect(codeOf(await agent.call('up__hr', { words: 'pay' }))).toBeUndefined();
    expect(await admin.all('variants?status=stopped')).toEqual([]);
    await recorded('variant.resumed');
  });

  it('stops when a reviewer approves the change, and resumes when it is mended', async () => {
    const { admin, upstream, agent, publish, recorded } = await setUp({ review: 'changes' });
    await publish(search({ words: text, folder_id: text }));
    const [held] = await admin.all('definitions?status=held');
    await admin.post(`definitions/${held.id}/approve`);
    expect(codeOf(await agent.call('up__hr', { folder_id: 'LEGAL' }))).toBe('tool.held');
    await recorded('variant.stopped');

    const mended = await admin.put('servers/up/variants/hr', { tool: 'search', frozen: { folder_id: 'HR' } });
    await agent.call('up__hr');
    expect([mended.status, upstream.calls.map(({ params }) => params.arguments)]).toEqual([
      'ready',
      [{ folder_id: 'HR' }],
    ]);
    await recorded('variant.resumed');
  });
});

describe.concurrent('a frozen value', () => {
  async function seenBy(agent, upstream) {
    const seen = [
      await agent.list(),
      await agent.call('search_tools', { query: 'search', detail: 'schema' }),
      await agent.call('get_tool_details', { names: ['up__hr'], format: 'typescript' }),
      await agent.call('up__hr', { folder: 'other', words: 1 }),
    ];
    const message = 'No folder "Zanzibar" on Timbuktu.';
    for (const reply of [
      { error: { code: -32_000, message, data: { folder: 'Zanzibar' } } },
      { result: { isError: true, content: [{ type: 'text', text: message }] } },
    ]) {
      upstream.scripts['tools/call'] = () => reply;
      seen.push(await agent.call('up__hr'), await agent.call('run_code', { code: 'await tools.up.hr({})' }));
    }
    return JSON.stringify(seen);
  }
  const finds = async (agent, query) => (await agent.call('search_tools', { query })).structuredContent.tools.length;

  it('is shown nowhere by default', async () => {
    const { agent, upstream } = await setUp();
    const seen = await seenBy(agent, upstream);
    expect(seen).not.toMatch(/Zanzibar|Timbuktu/);
    expect(seen).toContain('No folder');
    expect(await finds(agent, 'Zanzibar')).toBe(0);
  });

  it('is shown and found where the administrator chose that', async () => {
    const { admin, agent, upstream } = await setUp({ spec: { ...SPEC, show: ['folder'] } });
    expect((await agent.list()).at(-1).description).toContain('folder="Zanzibar"');
    expect(await seenBy(agent, upstream)).not.toContain('Timbuktu');
    expect([await finds(agent, 'Zanzibar'), await finds(agent, 'Timbuktu')]).toEqual([1, 0]);

    const { body } = await admin.send('PUT', 'servers/up/variants/hr', { ...SPEC, show: ['words'] });
    expect(body).toMatchObject({ code: 'request.invalid', errors: [{ field: 'show' }] });
  });
});
