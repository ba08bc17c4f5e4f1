import { migrate } from '@sluice/database';
import { clusterUrl, query, Stack } from '@sluice/testing';
import { expect, it, onTestFinished } from 'vitest';
import { databaseOwnedBy } from './database-owned-by.ts';

/** What a host puts beside Sluice's tables: extensions, and things of its own that no customer may touch. */
const HOSTS_OWN = `
  CREATE EXTENSION pg_stat_statements;
  CREATE EXTENSION dblink;
  CREATE TABLE host_notes (id serial);
  CREATE PROCEDURE host_tidy() LANGUAGE sql AS '';
  REVOKE ALL ON PROCEDURE host_tidy FROM PUBLIC`;
const RIGHTS = `
  SELECT proname AS name, proacl::text AS rights FROM pg_proc WHERE proname ~ '^(pg_stat_statements|dblink|crypt)'
  UNION ALL SELECT relname, relacl::text FROM pg_class WHERE relname ~ '^pg_stat_statements' ORDER BY 1, 2`;

async function managedDatabase(attributes) {
  const url = await databaseOwnedBy(attributes);
  const asHost = Object.assign(new URL(clusterUrl()), { pathname: new URL(url).pathname }).href;
  await query(asHost, HOSTS_OWN);
  await query(url, 'CREATE EXTENSION pgcrypto');
  return url;
}

it('Sluice serves with extensions in its schema, under an owner that is no superuser', async () => {
  const stack = new Stack();
  onTestFinished(() => stack.stop());
  await stack.start({ env: { DATABASE_URL: await managedDatabase('CREATEROLE') } });
  const { tenant, agent } = await stack.tenantWithServer();
  expect(await tenant.recordOf(await agent.call('up__echo'))).toMatchObject({ outcome: 'ok' });
});

it.each(['SUPERUSER', 'CREATEROLE', 'NOCREATEROLE'])(
  "an owner with %s leaves extensions' rights alone",
  async (attributes) => {
    const url = await managedDatabase(attributes);
    const before = await query(url, RIGHTS);
    await migrate(url, 'prisma/migrations');
    expect(await query(url, RIGHTS)).toEqual(before);
    const open = `SELECT FROM pg_proc WHERE prosecdef AND proowner = current_user::regrole AND has_function_privilege('public', oid, 'EXECUTE')`;
    expect(await query(url, open)).toEqual([]);
  },
);
