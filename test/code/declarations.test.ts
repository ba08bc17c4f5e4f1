import { codeOf, textOf, tool, until } from '@sluice/testing';
import { expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';

const stack = useSharedStack();

const object = (properties) => ({ type: 'object', properties, required: Object.keys(properties) });
const mail = (description) =>
  tool('mail.send', {
    description,
    inputSchema: object({ to: { type: 'string' }, body: { type: 'string' } }),
    outputSchema: object({ id: { type: 'integer' } }),
  });

it('declares approved definitions by the names that a script uses, even beside a short list', async () => {
  const tools = [mail('Sends mail.'), tool('count')];
  const { tenant, upstream, agent: plain } = await stack.tenantWithServer({ tools }, { review: 'changes' });
  await tenant.admin.put('servers/up/variants/mail_ops', { tool: 'mail.send', frozen: { to: 'ops' } });
  const agent = await tenant.agent({ grants: [{ tools: ['*'] }], codeMode: true });
  const names = (await agent.names()).filter((name) => name.startsWith('up__'));
  const declare = (caller) => caller.call('get_tool_details', { names, format: 'typescript' });

  upstream.tools = [mail('Sends mail to Zanzibar.'), tool('count', { inputSchema: object({ zanzibar: {} }) })];
  await tenant.admin.post('servers/up/reindex');
  await until('the listing', async () => (await tenant.records('kind=server.indexed')).length === 2);

  const result = await declare(agent);
  expect([codeOf(result), result.structuredContent]).toEqual([undefined, undefined]);
  expect(textOf(result)).toMatch(/^\/\*\* .*up__count.* \*\/\ndeclare const tools: \{\n"up": \{\n/);
  expect(textOf(result)).toContain(
    '/** Sends mail. */ "mail.send"(args: { to: string; body: string }): Promise<{ id: number }>;',
  );
  expect(textOf(result)).toContain('"mail_ops"(args: { body: string }): Promise<{ id: number }>;');
  expect(textOf(result)).not.toMatch(/zanzibar|"count"\(/i);
  expect(codeOf(await declare(plain))).toBe('list.stale');
  expect(codeOf(await agent.call('get_tool_details', { names, format: 'yaml' }))).toBe('arguments.invalid');
});
