import { query } from '@sluice/testing';
import { describe, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';

const stack = useSharedStack();
const sql = (text) => query(stack.databaseUrl, text);

describe.concurrent("a fault that is Sluice's own", () => {
  /** The sweep requeues, every second, each listing whose wanted generation is ahead of its indexed one. */
  const expectPutOff = (expect, { id }) =>
    expect
      .poll(() =>
        sql(
          `SELECT status, error, wanted_generation - indexed_generation AS behind FROM listings WHERE tenant_id = '${id}'`,
        ),
      )
      .toMatchObject([{ status: 'unreachable', error: expect.stringContaining("operator's log"), behind: 0 }]);

  it('shows on a server whose listing cannot be stored, until it can', async ({ expect, onTestFinished }) => {
    const [tenant, upstream] = await Promise.all([stack.tenant(), stack.upstream()]);
    const repair = () => sql('ALTER TABLE definitions DROP CONSTRAINT IF EXISTS unstorable');
    await sql(`ALTER TABLE definitions ADD CONSTRAINT unstorable CHECK (tenant_id <> '${tenant.id}') NOT VALID`);
    onTestFinished(repair);
    await tenant.admin.put('servers/up', { url: upstream.url });

    await expectPutOff(expect, tenant);
    await expect.poll(() => tenant.records('kind=server.down')).toMatchObject([{ detail: { reason: 'internal' } }]);
    await repair();
    expect(await tenant.serverWhen('up', ({ status }) => status === 'ready')).not.toHaveProperty('error');
  });

  it('shows on a server whose row cannot be read, until it can', async ({ expect }) => {
    const { tenant } = await stack.tenantWithServer();
    const flipBit = () =>
      sql(
        `UPDATE servers SET secrets = set_bit(secrets, 200, 1 - get_bit(secrets, 200)) WHERE tenant_id = '${tenant.id}'`,
      );
    await flipBit();
    await sql(`UPDATE listings SET wanted_generation = wanted_generation + 1 WHERE tenant_id = '${tenant.id}'`);

    await expectPutOff(expect, tenant).finally(flipBit);
    expect(await tenant.serverWhen('up', ({ status }) => status === 'ready')).not.toHaveProperty('error');
  });

  it("in one tenant's sweep keeps no other tenant from being swept", async ({ expect, onTestFinished }) => {
    const tenants = await Promise.all([stack.tenant(), stack.tenant()]);
    const ids = tenants.map(({ id }) => `'${id}'`).join();
    onTestFinished(() => sql('DROP TRIGGER IF EXISTS undeletable ON stored_results'));
    // The tenant that the sweep meets first gets the trigger, whose function raises an error on a DELETE.
    await sql(`DO $$ BEGIN
      LOCK stored_results IN SHARE ROW EXCLUSIVE MODE;
      INSERT INTO stored_results (tenant_id, handle, principal_id, admission_id, servers, length, bytes, expires_at)
        SELECT tenant_id, 'expired', id, id, '{}', 0, 0, now() - interval '1 minute' FROM principals WHERE tenant_id IN (${ids});
      EXECUTE format('CREATE TRIGGER undeletable BEFORE DELETE ON stored_results FOR EACH ROW WHEN (OLD.tenant_id = %L)
        EXECUTE FUNCTION suppress_redundant_updates_trigger()', (SELECT id FROM tenants_with_expired_results() WHERE id IN (${ids}) LIMIT 1));
    END $$`);

    await expect.poll(() => sql(`SELECT FROM stored_results WHERE tenant_id IN (${ids})`)).toHaveLength(1);
  });
});
