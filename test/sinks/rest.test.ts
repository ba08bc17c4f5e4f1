import { query } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { AZURE } from '../../libs/features/sinks/test/hosted-intakes.ts';
import { problemOf } from '../api/problem.ts';
import { useSharedStack } from '../use-stack.ts';
import { startReceiver, statusWhen } from './webhook-receiver.ts';

const stack = useSharedStack();
const start = (answer) => Promise.all([stack.tenant(), startReceiver(stack, answer)]);
const headers = { Authorization: 'Bearer hush-hush-hush' };

describe.concurrent('sinks over REST', () => {
  it('show a signing secret once, and no secret anywhere else, even when the receiver quotes it', async () => {
    const [tenant, receiver] = await start(() => 401);
    const made = await tenant.admin.send('PUT', 'sinks/siem', { ...receiver.spec, headers });
    const again = await tenant.admin.send('PUT', 'sinks/siem', receiver.spec);
    const { lastError } = await statusWhen(tenant, 'siem', ({ state }) => state === 'retrying');

    expect([made.status, again.status]).toEqual([201, 200]);
    expect(made.body).toMatchObject({ secret: expect.stringMatching(/^whsec_/), secretNames: ['Authorization'] });
    expect(again.headers.get('etag')).toBe(made.headers.get('etag'));
    expect(lastError).toBe('HTTP 401 You sent [secret]');
    const stored = "SELECT s::text, encode(secrets, 'escape') FROM sinks s WHERE tenant_id = $1";
    const elsewhere = JSON.stringify([
      again.body,
      await tenant.admin.post('sinks/siem/test'),
      await tenant.admin.all('sinks'),
      await tenant.records(),
      await query(stack.databaseUrl, stored, [tenant.id]),
    ]);
    expect(elsewhere).not.toMatch(/hush|whsec_/);
  });

  it('keep omitted secrets at the same origin, and at no other', async () => {
    const [[tenant, receiver], other] = await Promise.all([start(), startReceiver(stack)]);
    const put = (spec) => tenant.admin.put('sinks/siem', spec);
    const first = await put({ ...receiver.spec, headers, paused: true });
    const moved = await put({ ...receiver.spec, url: `${receiver.spec.url}/new` });
    await tenant.admin.post('sinks/siem/test');
    const left = await put(other.spec);
    await tenant.admin.post('sinks/siem/test');

    expect([moved.secret, moved.paused]).toEqual([undefined, true]);
    expect(receiver.requests[0].headers.authorization).toBe(headers.Authorization);
    expect(other.requests[0].headers.authorization).toBeUndefined();
    expect(left.secret).toMatch(/^whsec_/);
    expect(left.secret).not.toBe(first.secret);
  });

  it('ask for a secret again before they trust another authority or name with it', async () => {
    const [tenant, { spec }] = await start();
    const splunk = { type: 'splunk', url: spec.url.replace('http:', 'https:'), paused: true };
    const put = async (change) => problemOf(await tenant.admin.send('PUT', 'sinks/siem', { ...splunk, ...change }));
    await put({ token: 'hush', headers });

    expect(await put({ serverName: 'other' })).toBe('422 secret.missing token');
    expect(await put({ ca: '-----BEGIN CERTIFICATE-----', token: 'hush' })).toBe('422 secret.missing headers');
    expect(await put({ serverName: 'other', token: 'hush', headers })).toBe('200');
    expect(await put({ serverName: 'other', index: 'main' })).toBe('200');
    expect((await tenant.admin.get('sinks/siem')).secretNames).toEqual(['Authorization', 'token']);
  });

  it.for([
    { type: 'syslog', url: 'tcp', field: 'framing', first: 'newline', other: 'octet-counting' },
    { type: 'otlp', url: 'http', field: 'encoding', first: 'protobuf', other: 'json' },
  ])('begin with $first, and keep a $field that a spec leaves out', async ({ type, url, field, first, other }) => {
    const [tenant, receiver] = await start();
    const spec = { type, url: `${url}://${new URL(receiver.spec.url).host}`, paused: true };

    expect(await tenant.admin.put('sinks/siem', spec)).toMatchObject({ [field]: first });
    await tenant.admin.put('sinks/siem', { ...spec, [field]: other });
    expect(await tenant.admin.put('config', { version: 1, sinks: { siem: spec } })).toMatchObject({ changes: [] });
    expect(await tenant.admin.put('sinks/siem', spec)).toMatchObject({ [field]: other });
  });

  it('test with a made-up record, and leave the sink as it was', async () => {
    const [tenant, receiver] = await start();
    const { status } = await tenant.admin.put('sinks/siem', { ...receiver.spec, paused: true });
    expect(await tenant.admin.post('sinks/siem/test')).toMatchObject({ ok: true, error: null });
    receiver.answer = () => 500;
    expect(await tenant.admin.post('sinks/siem/test')).toMatchObject({
      ok: false,
      error: expect.stringMatching(/500/),
    });

    expect(receiver.records).toMatchObject([{ kind: 'sink.test', seq: 0 }]);
    expect((await tenant.admin.get('sinks/siem')).status).toMatchObject({
      deliveredSeq: status.deliveredSeq,
      lastError: null,
    });
  });

  it('send the log nowhere for someone who may not read it', async () => {
    const [tenant, { spec }] = await start();
    await tenant.admin.put('sinks/siem', spec);
    const writer = tenant.admin.as((await tenant.agent({ permissions: ['sinks:write'] })).key);
    const answer = async (...request) => problemOf(await writer.send(...request));

    expect(await answer('PUT', 'sinks/mine', spec)).toBe('403 permission.escalation url');
    expect(await answer('POST', 'sinks/siem/replay', { fromSeq: 1 })).toBe('403 permission.escalation fromSeq');
    expect(await answer('POST', 'sinks/siem/pause')).toBe('200');
    expect(await answer('DELETE', 'sinks/siem')).toBe('204');
    expect(await answer('DELETE', 'sinks/siem')).toBe('404 resource.not_found');
  });

  it('leave file sinks to the operator', async () => {
    const [tenant, { spec }] = await start();
    const file = { type: 'file', url: 'stdout:', paused: true };
    await tenant.operator.put('sinks/host', file);

    for (const request of [
      ['PUT', 'sinks/mine', file],
      ['PUT', 'sinks/host', spec],
      ['POST', 'sinks/host/resume'],
      ['POST', 'sinks/host/test'],
      ['DELETE', 'sinks/host'],
    ]) {
      expect(problemOf(await tenant.admin.send(...request))).toBe('403 permission.denied type');
    }
  });

  it('name the field that is wrong', async () => {
    const [tenant, { spec }] = await start();
    const { host } = new URL(spec.url);
    for (const [change, problem] of [
      [{ url: stack.sluice.url }, '422 egress.denied url'],
      [{ type: 'syslog', url: `tcp://127.0.0.1:${stack.sluice.port}` }, '422 egress.denied url'],
      [{ url: 'stdout:' }, '400 request.invalid url'],
      [{ url: `http://user:password@${host}` }, '400 request.invalid url'],
      [{ type: 'syslog', url: 'tcp://127.0.0.1' }, '400 request.invalid url'],
      [{ token: 'for-splunk' }, '400 request.invalid token'],
      [{ type: 'pigeon' }, '400 request.invalid type'],
      [{ type: 'opensearch', ack: true }, '400 request.invalid ack'],
      [{ type: 'syslog', url: 'tcp://127.0.0.1:1', ca: '-----BEGIN CERTIFICATE-----' }, '400 request.invalid ca'],
      [{ serverName: 'siem.example' }, '400 request.invalid serverName'],
      [{ url: `https://${host}`, serverName: '127.0.0.1' }, '400 request.invalid serverName'],
      [{ type: 'datadog' }, '422 secret.missing apiKey'],
      [{ type: 's3', accessKeyId: 'id' }, '422 secret.missing secretAccessKey'],
      [{ type: 's3', accessKeyId: 'id', url: `http://${host}/a?b` }, '400 request.invalid url'],
      [{ type: 'sentinel', ...AZURE }, '400 request.invalid url'],
      [
        { type: 'sentinel', ...AZURE, url: `https://${host}`, authority: `https://127.0.0.1:${stack.sluice.port}` },
        '422 egress.denied authority',
      ],
      [{ filter: { decision: 'maybe' } }, '400 request.invalid filter.decision'],
      [{ fromSeq: 1000 }, '400 request.invalid fromSeq'],
    ]) {
      expect(problemOf(await tenant.admin.send('PUT', 'sinks/siem', { ...spec, ...change }))).toBe(problem);
    }
  });
});
