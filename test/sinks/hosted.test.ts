import { once } from 'node:events';
import { createServer } from 'node:https';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { issueCertificate, until } from '@sluice/testing';
import { expect, it } from 'vitest';
import { AZURE, azureIntake, datadogIntake } from '../../libs/features/sinks/test/hosted-intakes.ts';
import { problemOf } from '../api/problem.ts';
import { useSharedStack } from '../use-stack.ts';
import { statusWhen } from './webhook-receiver.ts';

const stack = useSharedStack();

it('feeds Sentinel, Datadog and S3 from a configuration file that refers to their secrets', async () => {
  const [tenant, tls] = await Promise.all([stack.tenant(), issueCertificate('cloud.example')]);
  const [azure, datadog, objects] = [azureIntake(), datadogIntake('hush-datadog'), []];
  function reply(request) {
    if (request.method !== 'PUT') return (request.path.startsWith('/api') ? datadog : azure).reply(request);
    objects.push(gunzipSync(request.bytes).toString());
    return [200, '', { etag: '"1"' }];
  }
  const server = createServer({ cert: tls.certificate, key: tls.privateKey }, async (request, response) => {
    const { method, url: path, headers } = request;
    const bytes = await buffer(request);
    const [status, body, own] = reply({ method, path, headers, bytes, body: bytes.toString() });
    response.writeHead(status, own).end(body && JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  stack.own({ stop: async () => server.close() });
  const at = { url: `https://127.0.0.1:${server.address().port}`, ca: tls.certificate, serverName: 'cloud.example' };
  const sinks = {
    azure: { type: 'sentinel', ...at, ...AZURE, authority: at.url, clientSecret: { secret: 'AZURE' } },
    bucket: { type: 's3', ...at, accessKeyId: 'id', secretAccessKey: { secret: 'S3' }, intervalSeconds: 3600 },
    dog: { type: 'datadog', ...at, apiKey: { secret: 'DOG' } },
  };
  const secrets = { AZURE: AZURE.clientSecret, S3: 'hush-s3', DOG: 'hush-datadog' };

  await tenant.admin.put('config', { file: JSON.stringify({ version: 1, sinks }), secrets });
  await until('each receiver', () => azure.rows.length > 0 && datadog.logs.length > 0 && objects.length > 0);
  await statusWhen(tenant, 'bucket', ({ deliveredAt }) => deliveredAt);

  const config = await tenant.admin.get('config');
  const reference = { secret: expect.any(String) };
  expect(config.sinks).toMatchObject({
    azure: { clientSecret: reference },
    bucket: { secretAccessKey: reference },
    dog: { apiKey: reference },
  });
  expect(await tenant.admin.put('config', config)).toMatchObject({ changes: [] });
  const moved = {
    ...config,
    sinks: { azure: { ...config.sinks.azure, authority: at.url.replace('127.0.0.1', 'localhost') } },
  };
  expect(problemOf(await tenant.admin.send('PUT', 'config', moved))).toMatch(/secret.missing/);
  expect(JSON.stringify([config, await tenant.admin.all('sinks'), await tenant.records()])).not.toMatch(/hush|Zx8/);

  // The bucket's records now gather for an hour, while the other sinks go on.
  await tenant.admin.put('roles/later', { grants: [] });
  await until('the later record', () => datadog.logs.some((log) => log.sluice.target === 'roles/later'));
  expect(objects.join()).not.toContain('roles/later');
  expect((await tenant.admin.get('sinks/bucket')).status.state).toBe('active');
});
