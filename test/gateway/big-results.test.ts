import { LIMITS } from '@sluice/contracts';
import { Agent, codeOf, query, textOf, textReply, tool, until } from '@sluice/testing';
import { countTokens } from '@sluice/tokens';
import { describe, expect, it } from 'vitest';
import { addLibrary, EVERYTHING } from '../protocol/library-server.ts';
import { useSharedStack } from '../use-stack.ts';

const stack = useSharedStack();

const MOST = 1000;
const ROWS = Array.from({ length: 300 }, (_, id) => ({ id, name: `Row "${id}" 检索 😀`, path: `a.b[${id}]` }));
const JSON_LINE = JSON.stringify(ROWS);
const tools = [tool('dump'), tool('typed', { outputSchema: { type: 'object', required: ['rows'] } })];

const handleOf = (result) => result._meta['sluice/result'];
const read = (agent, args) => agent.call('sluice_read_result', args);
const tokensOf = ({ content, structuredContent }) =>
  Math.max(countTokens(textOf({ content })), countTokens(JSON.stringify(structuredContent ?? '')));

async function setUp(reply = textReply(JSON_LINE), { most = MOST, spec = {} } = {}) {
  const { tenant, upstream, agent: other } = await stack.tenantWithServer({ tools }, spec);
  upstream.scripts['tools/call'] = () => reply;
  return { tenant, upstream, other, agent: await tenant.agent({ ...EVERYTHING, limits: { maxResultTokens: most } }) };
}

async function readOn(agent, handle, from = 0, most = MOST) {
  let text = '';
  for (let offset = from; offset !== null;) {
    const page = await read(agent, { handle, offset });
    expect(tokensOf(page)).toBeLessThanOrEqual(most);
    text += page.structuredContent.text;
    offset = page.structuredContent.nextOffset;
    expect(textOf(page)).toContain(offset === null ? 'That is the end.' : `Next offset: ${offset}.`);
  }
  return text;
}

describe.concurrent('a big result', () => {
  it("is cut at the tenant's ceiling, whatever a role allows", async () => {
    const { tenant, agent } = await setUp(undefined, { most: 1e9 });
    await tenant.operator.patch('', { limits: { maxResultTokens: MOST } });
    const cut = await agent.call('up__dump');
    expect(tokensOf(cut)).toBeLessThanOrEqual(MOST);
    expect(await readOn(agent, handleOf(cut))).toBe(JSON_LINE);
    expect(JSON.parse(textOf(await agent.call('sluice_whoami'))).limits.maxResultTokens).toBe(MOST);
  });

  it('gives a first part, which its pages complete exactly', async () => {
    const { tenant, upstream, agent, other } = await setUp();
    const cut = await agent.call('up__dump');
    const [{ text: notice }, { text: part }] = cut.content;

    expect(cut.isError).toBeUndefined();
    expect(tokensOf(cut)).toBeLessThanOrEqual(MOST);
    expect(tokensOf(cut)).toBeGreaterThan(MOST * 0.8);
    expect(notice).toContain(`"${handleOf(cut)}" and offset ${part.length}`);
    expect(part + (await readOn(agent, handleOf(cut), part.length))).toBe(JSON_LINE);
    expect(upstream.calls).toHaveLength(1);

    const record = await tenant.recordOf(cut);
    expect(record).toMatchObject({ outcome: 'ok', detail: { cut: { handle: handleOf(cut) } } });
    expect(record.tokens).toBe(countTokens(part) + countTokens(notice));
    expect(record.detail.cut.wholeTokens).toBeGreaterThan(MOST);
    expect((await other.call('up__dump')).content).toEqual([{ type: 'text', text: JSON_LINE }]);
  });

  it('keeps to the default limit, and every character across its stored pieces', async () => {
    const text = `a${'😀'.repeat(40_000)}\0\ud800${JSON_LINE.repeat(10)}`;
    const { other } = await setUp(textReply(text));
    const cut = await other.call('execute_tool', { name: 'up__dump' });

    expect(tokensOf(cut)).toBeLessThanOrEqual(25_000);
    expect(cut.content[1].text.isWellFormed()).toBe(true);
    expect((await readOn(other, handleOf(cut), 0, 25_000)) === text).toBe(true);
  });

  it('is searched literally, in any case, wherever a match lies', async () => {
    const text = `${'- '.repeat(2 ** 17 - 2)}Needle(.*)${JSON_LINE}`;
    const { agent } = await setUp(textReply(text));
    const handle = handleOf(await agent.call('up__dump'));
    const search = async (args) => (await read(agent, { handle, ...args })).structuredContent;

    const { matches } = await search({ query: 'needle(.*)' });
    expect(matches).toEqual([{ offset: expect.any(Number), text: expect.stringContaining('Needle(.*)') }]);
    expect(text.startsWith(matches[0].text.slice(0, -1), matches[0].offset)).toBe(true);
    expect(await search({ query: 'a.b[.]' })).toMatchObject({ matches: [], nextOffset: null });

    let found = '';
    for (let offset = 0; offset !== null;) {
      const answer = await read(agent, { handle, offset, query: '"path":"a.b[' });
      expect(tokensOf(answer)).toBeLessThanOrEqual(MOST);
      found += textOf(answer);
      offset = answer.structuredContent.nextOffset;
    }
    expect(ROWS.filter(({ path }) => !found.includes(path))).toEqual([]);
  });

  it('gives its first part as an error where a part would break an output schema, and is stored once', async () => {
    const structuredContent = { rows: ROWS };
    const text = JSON.stringify(structuredContent, null, 1);
    const { tenant, agent } = await setUp({ result: { content: [{ type: 'text', text }], structuredContent } });
    const client = await stack.client(agent, 'sdk 1.x');
    await client.listTools();
    const withheld = await client.callTool({ name: 'up__typed', arguments: {} });

    expect(codeOf(withheld)).toBe('result.withheld');
    expect(textOf(withheld)).toContain('The call ran');
    expect(textOf(withheld)).toContain(handleOf(withheld));
    const part = withheld.content[1].text;
    expect(part + (await readOn(agent, handleOf(withheld), part.length))).toBe(text);
    expect((await agent.call('execute_tool', { name: 'up__typed' })).isError).toBeUndefined();
    expect(await tenant.recordOf(withheld)).toMatchObject({
      outcome: 'ok',
      detail: { cut: { handle: handleOf(withheld) } },
    });
    expect((await agent.call('up__dump')).structuredContent).toBeUndefined();
  });

  it('keeps the images that fit, and counts the others', async () => {
    const image = { type: 'image', data: 'AAAA', mimeType: 'image/png' };
    const content = [{ type: 'text', text: 'Three charts.' }, image, image, image];
    const { agent } = await setUp({ result: { content } }, { most: 2000 });

    expect((await agent.call('up__dump')).content).toEqual([
      { type: 'text', text: expect.stringContaining('later: 2.') },
      ...content.slice(0, 2),
    ]);
  });

  it('can be read to its end under a limit that no answer meets', async () => {
    const text = JSON_LINE.slice(0, 200);
    const { agent } = await setUp(textReply(text), { most: 1 });

    expect(await readOn(agent, handleOf(await agent.call('up__dump')), 0, 100)).toBe(text);
  });

  it('is cut as an error, as the result of a task, and as a resource', async () => {
    const { tenant, upstream, agent } = await setUp({ error: { code: -32000, message: JSON_LINE } });
    const failed = await agent.call('up__typed');
    expect([failed.isError, codeOf(failed), tokensOf(failed) <= MOST]).toEqual([true, undefined, true]);

    upstream.scripts['tools/call'] = () => ({ result: { resultType: 'task', taskId: 't', status: 'working' } });
    upstream.scripts['tasks/get'] = () => ({ result: { taskId: 't', status: 'completed', ...textReply(JSON_LINE) } });
    const _meta = {
      'io.modelcontextprotocol/clientCapabilities': { extensions: { 'io.modelcontextprotocol/tasks': {} } },
    };
    const { taskId } = (await agent.request('tools/call', { name: 'up__dump', _meta })).body.result;
    const { result } = (await agent.request('tasks/get', { taskId, _meta })).body.result;
    expect(tokensOf(result)).toBeLessThanOrEqual(MOST);
    expect(await readOn(agent, handleOf(result))).toBe(JSON_LINE);

    const library = await addLibrary(stack, tenant, 'one');
    const uri = 'db://rows/all';
    const readAs = async (mimeType, asked = uri) => {
      library.scripts['resources/read'] = () => ({ result: { contents: [{ uri, mimeType, text: JSON_LINE }] } });
      return (await agent.request('resources/read', { uri: asked })).body.result;
    };
    const resource = await readAs('application/json');
    const [notice, part] = resource.contents;
    expect(notice).toMatchObject({ uri, text: expect.stringContaining(handleOf(resource)) });
    expect(part.text + (await readOn(agent, handleOf(resource), part.text.length))).toBe(JSON_LINE);
    expect((await readAs('text/html;profile=mcp-app', 'ui://one/charts/bar')).contents).toMatchObject([
      { text: JSON_LINE },
    ]);
  });

  it('still says that the call ran when it cannot be stored', async () => {
    const { tenant, agent } = await setUp();
    const alter = (change) => query(stack.databaseUrl, `ALTER TABLE stored_results ${change}`);
    await alter(`ADD CONSTRAINT refuse_one_tenant CHECK (tenant_id <> '${tenant.id}') NOT VALID`);
    const [cut, withheld] = [await agent.call('up__dump'), await agent.call('up__typed')];
    await alter('DROP CONSTRAINT refuse_one_tenant');

    expect(JSON_LINE.startsWith(cut.content[1].text)).toBe(true);
    for (const result of [cut, withheld]) {
      expect(textOf(result)).toMatch(/The call ran.*could not be stored/);
      expect(handleOf(result)).toBeUndefined();
    }
    expect((await tenant.recordOf(cut)).detail.cut.handle).toBeNull();
  });
});

describe.concurrent('a handle', () => {
  const rowsOf = (table, { id }) => query(stack.databaseUrl, `SELECT * FROM ${table} WHERE tenant_id = '${id}'`);

  it("is its principal's alone, with any key, until it expires", async () => {
    const { tenant, agent, other } = await setUp();
    const handle = handleOf(await agent.call('up__dump'));
    const { secret } = await tenant.admin.post(`principals/${agent.principal}/keys`, {});
    expect(codeOf(await read(new Agent(agent.url, secret), { handle }))).toBeUndefined();

    const [foreign, unknown] = [await read(other, { handle }), await read(agent, { handle: 'no\0such' })];
    expect([codeOf(foreign), textOf(foreign)]).toEqual(['result.unknown', textOf(unknown)]);
    for (const bad of [{ offset: -1 }, { offset: 1e12 }, { query: 'x'.repeat(LIMITS.resultQueryLength + 1) }]) {
      expect(codeOf(await read(agent, { handle, ...bad }))).toBe('arguments.invalid');
    }

    await query(stack.databaseUrl, `UPDATE stored_results SET expires_at = now() WHERE tenant_id = '${tenant.id}'`);
    expect(codeOf(await read(agent, { handle }))).toBe('result.unknown');
    await until('the sweep', async () => (await rowsOf('stored_result_pieces', tenant)).length === 0 || undefined);
  });

  it('leads to text that was masked, and is encrypted', async () => {
    const { tenant, agent } = await setUp(textReply(`${JSON_LINE} ann@a.test`));
    await tenant.admin.put('settings', { maskInResults: ['email'] });
    const cut = await agent.call('up__dump');

    expect(textOf(cut)).toContain('MASKED_');
    expect(tokensOf(cut)).toBeLessThanOrEqual(MOST);
    expect(await readOn(agent, handleOf(cut))).toBe(`${JSON_LINE} MASKED_EMAIL@masked.invalid`);
    expect((await rowsOf('stored_result_pieces', tenant))[0].sealed.includes('a.b[')).toBe(false);
  });

  it("gives way to newer ones past its principal's bytes", async () => {
    const { tenant, agent } = await setUp();
    const store = async () => handleOf(await agent.call('up__dump'));
    const [oldest, older] = [await store(), await store()];
    const bytes = LIMITS.storedBytesPerPrincipal - Buffer.byteLength(JSON_LINE);
    await query(stack.databaseUrl, `UPDATE stored_results SET bytes = ${bytes} WHERE handle = '${older}'`);
    const newest = await store();

    expect((await rowsOf('stored_results', tenant)).map(({ handle }) => handle).toSorted()).toEqual(
      [older, newest].toSorted(),
    );
    expect(codeOf(await read(agent, { handle: oldest }))).toBe('result.unknown');
  });

  it("is under its server's freeze, and marks a read of outside content", async () => {
    const { tenant, agent } = await setUp(undefined, { spec: { outsideContent: true } });
    const handle = handleOf(await agent.call('up__dump'));
    await query(stack.databaseUrl, `DELETE FROM outside_marks WHERE tenant_id = '${tenant.id}'`);
    await read(agent, { handle });
    expect(await rowsOf('outside_marks', tenant)).toMatchObject([{ server: 'up' }]);

    await tenant.admin.put('freezes/servers/up', { stops: 'all', reason: 'Incident' });
    expect(codeOf(await read(agent, { handle }))).toBe('policy.denied');
  });
});
