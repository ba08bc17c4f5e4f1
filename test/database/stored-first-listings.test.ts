import { migrate } from '@sluice/database';
import { query, tool, until } from '@sluice/testing';
import { expect, it } from 'vitest';
import { useStack } from '../use-stack.ts';

const stack = useStack();

it('gives no second first listing to a server that had one under release 0.1', async () => {
  const [tenant, upstream] = await Promise.all([stack.tenant(), stack.upstream()]);
  upstream.scripts['tools/list'] = ({ headers: { 'x-token': token }, response }) =>
    token ? { result: { tools: [tool(token)] } } : void response.writeHead(401).end();
  await tenant.addServer('up', { url: upstream.url, review: 'changes' });
  async function connect(token) {
    const agent = await tenant.agent();
    const path = `servers/up/connections/mine?owner=${agent.principal}`;
    await tenant.admin.put(path, { label: token, headers: { 'x-token': token } });
    await until('the account', async () => (await tenant.admin.get(path)).status === 'ready');
    return agent;
  }

  const first = await connect('first');
  // Release 0.1 gave a verdict to whatever the first account listed.
  await query(
    stack.databaseUrl,
    `SELECT set_config('sluice.across', 'on', true); UPDATE definitions SET verdict = 'approved';
    ALTER TABLE definitions DROP COLUMN first_listers;
    DELETE FROM _prisma_migrations WHERE migration_name LIKE '%\\_first_listers'`,
  );
  await migrate(stack.databaseUrl, 'prisma/migrations');

  const second = await connect('second');
  expect([await first.names(), await second.names()]).toEqual([['up__first'], []]);
});
