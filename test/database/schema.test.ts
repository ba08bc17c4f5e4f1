import { readFile } from 'node:fs/promises';
import { migrate } from '@sluice/database';
import { createDatabase, query, Stack } from '@sluice/testing';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { databaseOwnedBy } from './database-owned-by.ts';

const MIGRATIONS = 'prisma/migrations';
/** Every other table must be sealed off, so a new one can't be forgotten. */
const OF_NO_TENANT = ['_prisma_migrations', 'audit_writers', 'templates'];
const TABLES = `SELECT relname AS name, relrowsecurity AND relforcerowsecurity AS sealed FROM pg_class
  WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p', 'v', 'm') ORDER BY 1`;

describe('the migrations', () => {
  let url, runs;

  beforeAll(async () => {
    url = await createDatabase();
    runs = await Promise.all([1, 2, 3].map(() => migrate(url, MIGRATIONS)));
  });

  it('run once, however many start together', () => {
    expect(runs.filter(({ applied }) => applied.length > 0)).toHaveLength(1);
  });

  it('force row security on every tenant table', async () => {
    expect((await query(url, TABLES)).filter(({ sealed }) => !sealed).map(({ name }) => name)).toEqual(OF_NO_TENANT);
  });

  it('put the tenant in every foreign key between tenant tables', async () => {
    const keys = await query(
      url,
      `SELECT pg_get_constraintdef(oid) AS text FROM pg_constraint
      WHERE contype = 'f' AND connamespace = 'public'::regnamespace AND confrelid <> 'templates'::regclass`,
    );
    expect(keys.filter(({ text }) => !text.startsWith('FOREIGN KEY (tenant_id'))).toEqual([]);
  });

  it('make the columns that schema.prisma declares', async () => {
    const types = {
      String: 'text',
      Int: 'int4',
      BigInt: 'int8',
      Float: 'float8',
      Boolean: 'bool',
      Json: 'jsonb',
      Bytes: 'bytea',
      DateTime: 'timestamp',
    };
    const models = (await readFile('prisma/schema.prisma', 'utf8')).match(/^model [^]*?^\}/gm);
    const declared = models.flatMap((model) =>
      [...model.matchAll(/^ {2}(\w+) +(\w+)(\[\]|\?)?(.*)$/gm)]
        .filter((field) => types[field[2]])
        .map(([, name, type, mark, rest]) => {
          const column = `${/@@map\("(\w+)/.exec(model)[1]}.${/@map\("(\w+)/.exec(rest)?.[1] ?? name}`;
          const stored = /@db\.(\w+)/.exec(rest)?.[1].toLowerCase() ?? types[type];
          return `${column} ${mark === '[]' ? '_' : ''}${stored} ${mark === '?' ? 'YES' : 'NO'}`;
        }),
    );
    const made = await query(
      url,
      `SELECT format('%s.%s %s %s', table_name, column_name, udt_name, is_nullable) AS text
      FROM information_schema.columns WHERE table_schema = 'public' AND table_name <> '_prisma_migrations'`,
    );
    expect(declared.toSorted()).toEqual(made.map(({ text }) => text).toSorted());
  });

  it('refuse a database that a newer release has migrated', async () => {
    await query(url, `INSERT INTO _prisma_migrations VALUES ('x', 'x', now(), '9999_later')`);
    await expect(migrate(url, MIGRATIONS)).rejects.toThrow('9999_later');
  });
});

describe.each(['SUPERUSER', 'CREATEROLE', 'NOCREATEROLE'])('under an owner with %s', (attributes) => {
  const stack = new Stack();
  let client, role, own, other;

  /** As the application, in a transaction that is rolled back. */
  async function inTenant(tenantId, sql) {
    await client.query(`BEGIN; SELECT set_config('sluice.tenant', '${tenantId}', true)`);
    return client.query(sql).finally(() => client.query('ROLLBACK'));
  }

  beforeAll(async () => {
    await stack.start({ env: { DATABASE_URL: await databaseOwnedBy(attributes) } });
    [own, other] = await Promise.all(
      [1, 2].map(async () => {
        const { tenant, agent } = await stack.tenantWithServer();
        await tenant.recordOf(await agent.call('up__echo'));
        return tenant;
      }),
    );
    ({ role } = await migrate(stack.databaseUrl, MIGRATIONS));
    client = new pg.Client(stack.databaseUrl);
    await client.connect();
    if (role) await client.query(`SET ROLE ${role}`);
  });
  afterAll(() => Promise.all([client?.end(), stack.stop()]));

  it('Sluice drops to a role of its own where it may make one', () => {
    expect(role === undefined).toBe(attributes === 'NOCREATEROLE');
  });

  it("a transaction sees its tenant's rows and no others", async () => {
    for (const { name } of (await client.query(TABLES)).rows.filter(({ sealed }) => sealed)) {
      const column = name === 'tenants' ? 'id' : 'tenant_id';
      expect((await inTenant(own.id, `SELECT FROM ${name} WHERE ${column} <> '${own.id}'`)).rowCount, name).toBe(0);
      expect((await inTenant('', `SELECT FROM ${name}`)).rowCount, name).toBe(0);
    }
    expect((await inTenant(own.id, 'SELECT FROM servers')).rowCount).toBe(1);
    const planting = inTenant(own.id, `INSERT INTO roles VALUES ('${other.id}', 'planted', '{}', 1)`);
    await expect(planting).rejects.toMatchObject({ code: '42501' });
  });

  it('sealed records cannot be changed or deleted', async () => {
    expect((await inTenant(own.id, 'SELECT FROM audit_records')).rowCount).toBeGreaterThan(0);
    const hiding = `INSERT INTO audit_terms VALUES ('${own.id}', 'tool', 'echo', 0, B'0'::bit(1024))`;
    await expect(inTenant(own.id, hiding)).rejects.toMatchObject({ code: '42501' });
    for (const sql of [`UPDATE audit_records SET body = ''`, 'DELETE FROM audit_records']) {
      const outcome = await inTenant(own.id, sql).then(
        ({ rowCount }) => rowCount,
        ({ code }) => code,
      );
      expect(outcome).toBe(role ? '42501' : 0);
    }
  });

  it.skipIf(attributes === 'NOCREATEROLE')("the owner's way across tenants is closed to the role", async () => {
    const [, { rowCount }] = await inTenant(own.id, `SET LOCAL sluice.across = 'on'; SELECT FROM tenants`);
    expect(rowCount).toBe(1);
  });

  it('the operator lists, deletes, restores and purges tenants', async () => {
    await other.operator.delete('');
    expect((await stack.operator.all('tenants')).map(({ name }) => name)).toEqual([own.name]);
    expect((await stack.operator.all('deleted-tenants')).map(({ name }) => name)).toEqual([other.name]);
    expect((await inTenant(other.id, 'SELECT FROM tenants')).rowCount).toBe(0);
    await other.operator.post('restore');
    await other.operator.delete('?purge=true');
    expect((await inTenant(other.id, 'SELECT FROM audit_records')).rowCount).toBe(0);
  });
});
