import { CLIENT_KINDS, codeOf, textOf, textReply, tool, until } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { approvalIn } from '../approvals/held-calls.ts';
import { useSharedStack } from '../use-stack.ts';
import { harnessOf } from '../windows/harness.ts';
import { scriptsOn } from './scripts-on.ts';

const stack = useSharedStack();
const setUp = scriptsOn(stack);
const inner = (tenant, result, count) =>
  until('the calls of a run', async () => {
    const records = await tenant.records(`run=${result._meta['sluice/admission']}`);
    return records.length >= count ? records : undefined;
  });

describe.concurrent('run_code', () => {
  it('exists only for a role with codeMode, at an endpoint that allows it', async () => {
    const { tenant, agent } = await setUp();
    await tenant.admin.put('endpoints/plain', { tools: ['*'], code: false });
    for (const without of [await tenant.agent(), agent.at(`${agent.url}/plain`)]) {
      expect(await without.names()).toEqual(['up__echo']);
      expect(codeOf(await without.call('run_code', { code: '' }))).toBe('tool.unknown');
    }
    expect(codeOf(await agent.call('execute_read_tool', { name: 'run_code', arguments: { code: '' } }))).toBe(
      'policy.denied',
    );
    for (const kind of CLIENT_KINDS) {
      const client = await stack.client(agent, kind);
      const code = 'const n: number = 6;\nconsole.log((await tools.up.echo({ n })).arguments.n * 7)';
      expect(textOf(await client.callTool({ name: 'run_code', arguments: { code } }))).toBe('42');
    }
  });

  it('gives a script structured content, JSON, text, long integers and errors, by the names that servers use', async () => {
    const { upstream, run } = await setUp({
      tools: ['a.structured', 'json', 'plain', 'broken'].map((name) => tool(name)),
    });
    const replies = {
      'a.structured': { result: { content: [], structuredContent: { n: 1 } } },
      json: textReply('{"id":9007199254740993,"note":"9007199254740993"}'),
      plain: textReply('Order 12345678901234567890'),
      broken: { result: { isError: true, content: [{ type: 'text', text: 'No.' }] } },
    };
    upstream.scripts['tools/call'] = ({ params }) => replies[params.name];
    const result = await run(`
      const [structured, json] = await Promise.all([tools.up['a.structured'](), tools.up.json()]);
      console.log(structured, json, await tools.up.plain({ id: json.id }), await tools.up.broken().catch((error) => error));`);

    expect(textOf(result)).toBe(
      '{"n":1} {"id":9007199254740993,"note":"9007199254740993"} Order 12345678901234567890 tool.error: No.',
    );
    expect(upstream.calls[2].body).toContain('"id":9007199254740993');
  });

  it('records each call, tied to the run, and charges the context for the output alone', async () => {
    const { tenant, upstream, agent } = await setUp({}, { limits: { maxResultTokens: 300 } });
    upstream.scripts['tools/call'] = () => textReply(' word'.repeat(5000));
    const { rest, open, callIn } = harnessOf(tenant, agent);
    const at = await open({ maxTokens: 100 });
    const code = 'console.log((await tools.up.echo()).length); await tools.up.none().catch(() => {})';
    const result = await callIn(at, 'run_code', { code });

    expect(textOf(result)).toBe('25000');
    expect(await tenant.recordOf(result)).toMatchObject({ kind: 'code.run', tokens: 2, detail: { calls: 2 } });
    expect(await inner(tenant, result, 2)).toMatchObject([
      { kind: 'tool.call', via: 'code', tool: 'echo', outcome: 'ok', tokens: 0, window: at.slice(8) },
      { via: 'code', code: 'tool.unknown', tokens: 0 },
    ]);
    expect(await rest.get(at)).toMatchObject({ tokens: 2, retrievals: 1 });

    const leak = { code: 'console.log(await tools.up.echo()); throw 1' };
    expect((await agent.call('run_code', leak))._meta).toMatchObject({
      'sluice/code': 'code.failed',
      'sluice/result': /r_/,
    });
    expect(codeOf(await callIn(at, 'run_code', leak))).toBe('result.withheld');
  });

  it.each([
    ['a refusal', 'await tools.up.none();', 'line 3 with tool.unknown'],
    ['an error', 'null.field;', 'line 3. TypeError'],
    [
      'an error in a main that is not awaited',
      'async function main() { await 1; throw new Error("Late"); }\nmain();',
      'line 3. Error: Late',
    ],
  ])('tells the line, the calls and the output after %s', async (_, last, said) => {
    const { run } = await setUp();
    const result = await run(`await tools.up.echo({ n: 1 });\nconsole.log('half way');\n${last}`);
    expect(codeOf(result)).toBe('code.failed');
    for (const part of [said, '1. up/echo {"n":1}: ran', 'half way']) expect(textOf(result)).toContain(part);
  });

  it('loses no text after a NUL, in a result or in its output', async () => {
    const { upstream, run } = await setUp();
    upstream.scripts['tools/call'] = () => textReply('a\0b');
    expect(textOf(await run('const text = await tools.up.echo(); console.log(text.length, text, "c\\0d")'))).toBe(
      '3 a\0b c\0d',
    );
  });

  it('tells of a refusal that the script did not wait for', async () => {
    const { run } = await setUp();
    const result = await run("['echo', 'none'].forEach(async (name) => await tools.up[name]()); console.log('done');");
    expect(textOf(result)).toMatch(/^done\n.*not awaited.*tool\.unknown/);
  });

  it('takes a top-level return, and names the line of a syntax error', async () => {
    const { run } = await setUp();
    expect(textOf(await run('console.log(1);\nreturn;\nconsole.log(2);'))).toBe('1');
    expect(textOf(await run('console.log(1);\nconst = 2;'))).toMatch(/line 2\b.*no calls.*printed nothing/s);
  });

  it('is ended by a pending approval that it tries to catch, and is not replayed', async () => {
    const grants = [{ tools: ['up/echo'] }, { tools: ['up/send'], approval: true }];
    const { tenant, upstream, run } = await setUp({ tools: [tool('echo'), tool('send')] }, { grants });
    const result = await run('await tools.up.echo(); await tools.up.send().catch(() => {}); await tools.up.echo();');
    expect(codeOf(result)).toBe('approval.pending');

    await tenant.operator.post(`${approvalIn(result)}/approve`);
    expect(codeOf(await run('await tools.up.send()'))).toBeUndefined();
    expect(upstream.calls.map(({ params }) => params.name)).toEqual(['echo', 'send']);
  });

  it('holds outside content that one call read against the next', async () => {
    const { tenant, run } = await setUp({}, { afterOutsideContent: { writes: 'deny', minutes: 5 } });
    await tenant.addServer('web', { url: (await stack.upstream()).url, outsideContent: true });
    const result = await run('await tools.up.echo(); await tools.web.echo(); await tools.up.echo();');
    expect(textOf(result)).toContain('3. up/echo {}: not made (policy.denied)');
  });

  it('stops when its key is revoked between two calls', async () => {
    const { tenant, upstream, agent } = await setUp();
    const release = upstream.hold('tools/call');
    const code = 'await tools.up.echo(); await tools.up.echo();';
    const answer = agent.request('tools/call', { name: 'run_code', arguments: { code } });
    await until('the first call', () => upstream.calls[0]);
    await tenant.admin.delete(`keys/${agent.keyId}`);
    release();
    expect((await answer).status).toBe(401);
    expect(upstream.calls).toHaveLength(1);
  });

  it('sees only masked results, and has its own output masked', async () => {
    const { tenant, upstream, run } = await setUp();
    await tenant.admin.put('settings', { maskInResults: ['email'] });
    upstream.scripts['tools/call'] = () => textReply('{"to":"ada@example.com"}');
    const text = textOf(
      await run('console.log((await tools.up.echo()).to.replace("@", " at "), "bob@example" + ".com")'),
    );
    expect(text).toContain('MASKED_EMAIL at');
    expect(text).not.toMatch(/ada|bob/);
  });

  it('has no way out, and nothing of an earlier run', async () => {
    const { run } = await setUp();
    await run('globalThis.kept = 1; Array.prototype.kept = 1;');
    const names = 'kept, [].kept, fetch, process, require, setTimeout, WebAssembly, std, os'.split(', ');
    const result = await run(`
      console.log(new Set([${names.map((name) => `typeof ${name}`)}, console.log.constructor('return typeof process')()]));
      await import('node:fs').catch(() => console.log('no imports'));`);
    expect(textOf(result)).toBe('["undefined"]\nno imports');
  });
});
