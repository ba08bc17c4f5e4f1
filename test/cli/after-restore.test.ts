import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { clusterUrl, codeOf, freePort, query, Rest, SluiceProcess, Stack, until } from '@sluice/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { problemOf } from '../api/problem.ts';
import { approvalIn, NEEDS_APPROVAL } from '../approvals/held-calls.ts';
import { databaseOwnedBy } from '../database/database-owned-by.ts';
import { startReceiver } from '../sinks/webhook-receiver.ts';
import { runSluice, scratchFolder } from './run-sluice.ts';

const PASSPHRASE = { SLUICE_BACKUP_PASSPHRASE: 'correct horse battery' };

const CONSOLE = { 'sluice-console': '1' };

const secretIn = ({ url }) => new URL(url).hash.slice(1);
const restoreRecord = (rest) =>
  until('the record of the restore', async () => (await rest.all('audit?kind=audit.restore'))[0]);

describe('after sluice restore', () => {
  const stack = new Stack();
  let tenant, upstream, agent, revoked, held, approval, invitation, link, receiver, dormant, deleted, leaky;
  let printed, restored, dataDir;
  afterAll(() => stack.stop());

  beforeAll(async () => {
    const folder = await scratchFolder(stack);
    const [first, file, port] = [join(folder, 'first'), join(folder, 'backup'), await freePort()];
    dataDir = join(folder, 'second');
    const original = await stack.own(new SluiceProcess(port, ['--data-dir', first], {})).start();
    stack.operator = new Rest(`${original.url}/v1`, (await readFile(join(first, 'operator-token'), 'utf8')).trim());
    ({ tenant, upstream, agent } = await stack.tenantWithServer());
    [dormant, deleted, leaky] = await Promise.all([stack.tenant(), stack.tenant(), stack.tenant()]);
    [revoked, held, receiver] = [await tenant.agent(), await tenant.agent(NEEDS_APPROVAL), await startReceiver(stack)];
    await tenant.operator.put('sinks/siem', receiver.spec);
    approval = approvalIn(await held.call('up__echo'));
    await tenant.operator.post(`${approval}/approve`, {});
    await tenant.operator.put('principals/ada', { kind: 'user', roles: [] });
    invitation = await tenant.operator.post('principals/ada/invitations');
    link = await stack.operator.post('sign-in-links');
    await dormant.operator.patch('', { suspended: true });
    await deleted.operator.delete('');
    const { code, output } = await runSluice(['backup', file, '--data-dir', first], PASSPHRASE);
    if (code !== 0) throw new Error(output);

    await tenant.admin.delete(`keys/${revoked.keyId}`);
    await held.call('up__echo');
    await original.stop();
    printed = (await runSluice(['restore', file, '--data-dir', dataDir], PASSPHRASE)).output;
    restored = await stack.own(new SluiceProcess(port, ['--data-dir', dataDir], {})).start();
  }, 240_000);

  it('lets no key in, a revoked one least of all', async () => {
    expect((await revoked.request('tools/list')).status).toBe(403);
    expect(problemOf(await tenant.admin.send('GET', 'servers'))).toBe('403 tenant.suspended');
  });

  it("has a record in each tenant's log and in the operator's", async () => {
    const { asOf } = (await tenant.operator.get('')).restored;
    for (const rest of [tenant.operator, dormant.operator, stack.operator])
      expect(await restoreRecord(rest)).toMatchObject({ detail: { asOf, lastSealed: { hash: expect.any(String) } } });
  });

  it('says how to resume, and which tenants were suspended before', async () => {
    expect(printed).toMatch(new RegExp(`Waiting to be resumed: .*${tenant.name}`));
    expect(printed).toContain(`Suspended in the backup already: ${dormant.name}\n`);
    expect(printed).toContain(`-d '{"suspended": false}'`);
    expect(restored.output).toContain(`curl -s -X PATCH ${restored.url}/v1/tenants/`);
    expect(printed + restored.output).not.toContain(stack.operator.token);
    expect(await runSluice(['doctor', '--data-dir', dataDir])).toMatchObject({
      output: expect.stringMatching(new RegExp(`restore.*${tenant.name}`)),
    });
    expect(await dormant.operator.patch('', { suspended: true })).toMatchObject({ suspended: true, restored: null });
  });

  it('starts sinks and keys at the resumption, and nothing that works only once', async () => {
    await restoreRecord(tenant.operator);
    expect((await tenant.operator.get('sinks/siem')).status.lagRecords).toBeGreaterThan(0);
    expect(receiver.records.map(({ kind }) => kind)).not.toContain('audit.restore');
    await tenant.operator.delete(`keys/${revoked.keyId}`);
    expect(await tenant.operator.patch('', { suspended: false })).toMatchObject({ suspended: false, restored: null });

    await receiver.has('audit.restore');
    expect(codeOf(await held.call('up__echo'))).toBe('approval.pending');
    expect(await tenant.admin.get(approval)).toMatchObject({ status: 'expired' });
    expect(upstream.calls).toHaveLength(1);
    expect(codeOf(await agent.call('up__echo'))).toBeUndefined();
    expect((await revoked.request('tools/list')).status).toBe(401);

    const signIn = async (path, body) => problemOf(await stack.operator.send('POST', path, body, CONSOLE));
    expect(await signIn('session', { secret: secretIn(link) })).toMatch(/^401 auth.invalid/);
    expect(await signIn('session/invitation', { secret: secretIn(invitation), password: 'a long password' })).toMatch(
      /^401 auth.invalid/,
    );
  });

  it('revokes every key if the operator asks for that', async () => {
    expect(problemOf(await tenant.admin.send('PATCH', '', { revokeKeys: true }))).toMatch(/^403 permission.denied/);
    await leaky.operator.patch('', { suspended: false, revokeKeys: true });
    expect(problemOf(await leaky.admin.send('GET', ''))).toBe('401 auth.invalid');
  });

  it('keeps a deleted tenant for the full time again, and brings it back suspended', async () => {
    const [{ deletedAt, purgeAt }] = await stack.operator.all('deleted-tenants');
    expect(Date.parse(purgeAt) - Date.parse(deletedAt)).toBeGreaterThan(30 * 86_400_000);
    expect(await deleted.operator.post('restore')).toMatchObject({
      suspended: true,
      restored: { wasSuspended: false },
    });
    await restoreRecord(deleted.operator);
  });
});

describe('sluice after-restore', () => {
  const stack = new Stack();
  afterAll(() => stack.stop());

  it("does the same to the operator's own database, whose owner need be no superuser", async () => {
    const env = { DATABASE_URL: await databaseOwnedBy('NOCREATEROLE') };
    await stack.start({ env });
    const { tenant, agent } = await stack.tenantWithServer();
    const artifact = `INSERT INTO oauth_artifacts (tenant_id, model, hash, payload, expires_at)
      SELECT $1, unnest(ARRAY['Client', 'RefreshToken', 'AuthorizationCode']), '', '', now() + interval '1 day'`;
    const asSuperuser = Object.assign(new URL(clusterUrl()), { pathname: new URL(env.DATABASE_URL).pathname }).href;
    await query(asSuperuser, artifact, [tenant.id]);

    expect(await runSluice(['after-restore'], env)).toEqual({ code: 0, output: expect.stringContaining(tenant.name) });
    expect((await agent.request('tools/list')).status).toBe(403);
    expect(await query(asSuperuser, 'SELECT model FROM oauth_artifacts')).toEqual([{ model: 'Client' }]);
    await restoreRecord(tenant.operator);
    await restoreRecord(stack.operator);
  });
});
