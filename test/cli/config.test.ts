import { spawnSync } from 'node:child_process';
import { Agent, codeOf, Rest, Stack, until } from '@sluice/testing';
import { expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';

const stack = useSharedStack();

function sluice({ sluice: { url }, operator }, args, env = {}, input = undefined) {
  const settings = { SLUICE_URL: url, SLUICE_TOKEN: operator.token, ...env };
  return spawnSync(process.execPath, ['bin/sluice.js', ...args], { env: settings, input, encoding: 'utf8' });
}

it('moves a tenant to another installation by export and apply', async () => {
  const { tenant, upstream, agent } = await stack.tenantWithServer({}, { headers: { 'X-Key': 'hush' } });
  await tenant.admin.put('servers/up/variants/fixed', { tool: 'echo', frozen: { n: 1 } });
  const other = await stack.own(new Stack()).start();
  const at = ['--tenant', tenant.name];
  const { stdout: file } = sluice(stack, ['export', ...at]);

  const without = sluice(other, ['apply', '-', '--create', ...at], {}, file);
  expect([without.status, without.stderr]).toEqual([1, expect.stringMatching(/Line \d+.*SERVERS_UP_HEADERS_X_KEY/)]);
  const made = sluice(other, ['apply', '-', '--create', '--json', ...at], { SERVERS_UP_HEADERS_X_KEY: 'hush' }, file);
  const { adminKey, mcpUrl } = JSON.parse(made.stdout);

  const admin = new Rest(`${other.operator.base}/tenants/${tenant.name}`, adminKey);
  const moved = new Agent(mcpUrl, (await admin.post(`principals/${agent.principal}/keys`, {})).secret);
  await until('the server', async () => (await admin.get('servers/up')).status === 'ready');
  expect(codeOf(await moved.call('up__fixed'))).toBeUndefined();
  expect(upstream.calls).toMatchObject([{ headers: { 'x-key': 'hush' }, params: { arguments: { n: 1 } } }]);
  expect(await admin.get('config')).toEqual(await tenant.admin.get('config'));

  expect(sluice(other, ['apply', '-', '--check', '--prune', ...at], {}, file)).toMatchObject({
    status: 0,
    stdout: 'No changes.\n',
  });
  const drift = sluice(other, ['apply', '-', '--check', ...at], {}, 'roles: {more: {}}');
  expect(drift).toMatchObject({ status: 2, stdout: expect.stringContaining('+ roles/more') });
});

it('applies what loses a connection only with --force, and never sends its own token as a secret', async () => {
  const { tenant } = await stack.tenantWithServer();
  await tenant.admin.put('servers/up/connections/office', { label: 'Office' });
  const { url } = await stack.upstream();
  const apply = (fields, ...flags) =>
    sluice(
      stack,
      ['apply', '-', '--tenant', tenant.name, ...flags],
      {},
      JSON.stringify({ servers: { up: { url, ...fields } } }),
    );

  expect(apply({}, '--dry-run')).toMatchObject({ status: 0, stdout: expect.stringMatching(/office[^]*--force/) });
  expect(apply({})).toMatchObject({ status: 1, stderr: expect.stringContaining('office') });
  const leaking = apply({ headers: { 'X-Key': { secret: 'SLUICE_TOKEN' } } }, '--force');
  expect(leaking).toMatchObject({ status: 1, stderr: expect.stringContaining('SLUICE_TOKEN') });
  expect(apply({}, '--force').status).toBe(0);
  expect(await tenant.admin.all('servers/up/connections')).toEqual([]);
});
