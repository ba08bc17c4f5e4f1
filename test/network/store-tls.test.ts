import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { BACKENDS, createDatabase, issueCertificate, Stack, startRedis } from '@sluice/testing';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { runSluice, scratchFolder } from '../cli/run-sluice.ts';
import { startNamedFront } from './named-front.ts';

const stack = new Stack();
let authority, authorityFile;
const urls = {};

const frontOf = async (url, name = 'localhost') =>
  stack.own(await startNamedFront(url, await issueCertificate(name, authority))).url;

beforeAll(async () => {
  authority = await issueCertificate('authority');
  authorityFile = join(await scratchFolder(stack), 'authority.pem');
  await writeFile(authorityFile, authority.certificate);
  urls.plain = await createDatabase();
  urls.named = await frontOf(urls.plain);
  urls.misnamed = await frontOf(urls.plain, 'other.example');
});
afterAll(() => stack.stop());

it.each(BACKENDS)('Sluice serves where TLS goes by server name, with queues in %s', async (backend) => {
  const env = {
    DATABASE_URL: `${await frontOf(await createDatabase())}?sslmode=require`,
    REDIS_URL: backend === 'redis' ? await frontOf(stack.own(await startRedis()).url) : undefined,
    NODE_EXTRA_CA_CERTS: authorityFile,
  };
  const own = await stack.own(new Stack()).start({ env });
  const { tenant, agent } = await own.tenantWithServer();
  expect(await tenant.recordOf(await agent.call('up__echo'))).toMatchObject({ outcome: 'ok' });
  expect(own.sluice.output).not.toMatch(/"level":"(warn|error)|WARNING/);
  await own.stop();
});

it.each([
  ['named', 'sslmode=require', 1, 'Add sslrootcert=FILE'],
  ['named', 'sslmode=verify-full&sslrootcert=system', 1, 'Add sslrootcert=FILE'],
  ['named', '', 1, 'add sslmode=verify-full'],
  ['named', 'sslmode=required', 1, 'Give sslmode=verify-full'],
  ['misnamed', 'sslmode=verify-ca&sslrootcert=CA', 1, 'uselibpqcompat=true'],
  ['plain', 'sslmode=prefer', 1, 'sslmode=disable'],
  ['named', 'sslmode=require&sslrootcert=CA', 0, ''],
  ['named', 'sslmode=no-verify', 0, ''],
  ['misnamed', 'sslmode=verify-ca&uselibpqcompat=true&sslrootcert=CA', 0, ''],
])('a %s database with "%s" exits with %i: %s', async (server, query, code, advice) => {
  const DATABASE_URL = `${urls[server]}?${query.replace('CA', authorityFile)}`;
  const { output, ...run } = await runSluice(['migrate'], { DATABASE_URL });
  expect(run.code, output).toBe(code);
  expect(output).toContain(advice);
  expect(output.trim().split('\n')).toHaveLength(1);
});
