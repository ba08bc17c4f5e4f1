import { migrate } from '@sluice/database';
import { query, tool, until } from '@sluice/testing';
import { expect, it } from 'vitest';
import { useStack } from '../use-stack.ts';

const stack = useStack();
const tools = [tool('echo'), tool('send')];

/** Puts the tables back as release 0.1 would have left them, and migrates them again. */
async function migrateAgain(): Promise<void> {
  const undone = ['roles', 'scopes', 'endpoints'].map(
    (table) => `UPDATE ${table} SET spec = coalesce(as_written, spec);
      ALTER TABLE ${table} DROP COLUMN as_written, DROP COLUMN stale_servers;`,
  );
  await query(
    stack.databaseUrl,
    `SELECT set_config('sluice.across', 'on', true); DROP TABLE rejections; ${undone.join('')}
    DELETE FROM _prisma_migrations WHERE migration_name LIKE '%\\_names'`,
  );
  await migrate(stack.databaseUrl, 'prisma/migrations');
}

it('gives a new server neither the grants nor the rejected text that a deletion under release 0.1 left behind', async () => {
  const { tenant, upstream } = await stack.tenantWithServer({ tools });
  const { admin } = tenant;
  const old = await tenant.agent({ grants: [{ tools: ['up/*'] }] });
  const { id } = (await admin.all('definitions?status=approved')).find((each) => each.tool === 'send');
  await admin.post(`definitions/${id}/reject`);
  await admin.delete('servers/up');
  const ahead = await tenant.agent({ grants: [{ tools: ['up/*'] }] });
  await until('the log', async () => (await tenant.records('kind=admin.role.create')).length === 3);
  // Release 0.1 did not update the role, and so has no record of that.
  await query(
    stack.databaseUrl,
    `SELECT set_config('sluice.across', 'on', true); DELETE FROM audit_records WHERE kind = 'admin.role.update'`,
  );
  await migrateAgain();

  expect((await admin.get(`roles/${old.principal}`)).grants).toEqual([{ tools: ['up/*'] }]);
  await tenant.addServer('up', { url: upstream.url });
  expect([await old.names(), await ahead.names()]).toEqual([[], ['up__echo']]);
});
