import { randomBytes } from 'node:crypto';
import { Database, migrate } from '@sluice/database';
import { BACKENDS, createDatabase, query, Stack } from '@sluice/testing';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { PGBOUNCER, startPgBouncer } from './pgbouncer.ts';

const MIGRATIONS = 'prisma/migrations';
const stack = new Stack();
afterAll(() => stack.stop());

it('replicas that start together on an empty database all come up', async () => {
  const env = { DATABASE_URL: await createDatabase(), SLUICE_MASTER_KEY: randomBytes(32).toString('base64') };
  const replicas = await Promise.all([1, 2, 3].map(() => stack.replica(['--only', 'worker'], env)));
  for (const { url } of replicas) expect((await fetch(`${url}/readyz`)).status).toBe(200);
  await stack.stop();
});

describe.skipIf(!PGBOUNCER)('behind PgBouncer', () => {
  const pooled = async (url, settings) => stack.own(await startPgBouncer(url, settings)).url;

  it.skipIf(!BACKENDS.includes('redis'))(
    'with session pooling and Redis, Sluice migrates, indexes, serves and seals',
    async () => {
      await stack.start({
        backend: 'redis',
        env: { DATABASE_URL: await pooled(await createDatabase(), { pool_mode: 'session', default_pool_size: 80 }) },
      });
      const { tenant, agent } = await stack.tenantWithServer();
      expect(await tenant.recordOf(await agent.call('up__echo'))).toMatchObject({ outcome: 'ok' });
      expect(stack.sluice.output).not.toMatch(/"level":"?(warn|error|40|50)/);
      await stack.stop();
    },
  );

  it.each(['', 'options'])('without Redis, the start asks for it (ignoring "%s")', async (ignored) => {
    const settings = { pool_mode: 'session', ignore_startup_parameters: ignored };
    const env = { DATABASE_URL: await pooled(await createDatabase(), settings) };
    await expect(stack.start({ env })).rejects.toThrow('Give REDIS_URL');
  });

  it.each([
    { pool_mode: 'transaction' },
    { pool_mode: 'transaction', default_pool_size: 1 },
    { pool_mode: 'transaction', server_round_robin: 1, min_pool_size: 5 },
    { pool_mode: 'transaction', server_reset_query_always: 1 },
    { pool_mode: 'statement' },
  ])('%o is refused before anything is written', async (settings) => {
    const url = await createDatabase();
    await expect(migrate(await pooled(url, settings), MIGRATIONS)).rejects.toThrow(/pooling/);
    expect(await query(url, `SELECT FROM pg_tables WHERE schemaname = 'public'`)).toEqual([]);
  });

  it('a transaction keeps its role even where the session loses it', async () => {
    const direct = await createDatabase();
    const { role } = await migrate(direct, MIGRATIONS);
    const url = await pooled(direct, { pool_mode: 'transaction', server_reset_query_always: 1 });
    const database = new Database({ url, role, log: console });
    onTestFinished(() => database.close());
    const users = await Promise.all([
      database.withTenant('', (tx) => tx.$queryRaw`SELECT current_user::text AS name`),
      database.readTenant('', (tx) => tx.$queryRaw`SELECT current_user::text AS name`),
      database.withTenantSql('', async (sql) => (await sql.query('SELECT current_user AS name')).rows),
    ]);
    expect(users.flat()).toEqual([{ name: role }, { name: role }, { name: role }]);
  });
});
