import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { Egress } from '@sluice/egress';
import { type Certified, issueCertificate } from '@sluice/testing';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { openTransport } from '../src/index.ts';
import { batchOf } from './events.ts';
import { mockReceiver, openForTest } from './mock-receiver.ts';

const serverName = 'SplunkServerDefaultCert';
const open = (target, egress) => openTransport(target, egress, 'stream');
let ca: string;
let stock: Certified;

// As Splunk's stock certificate, it has a private authority, and only a common name, which is no host's.
beforeAll(async () => {
  const authority = await issueCertificate('SplunkCommonCA');
  const cwd = mkdtempSync(join(tmpdir(), 'sluice-trust-'));
  writeFileSync(join(cwd, 'ca'), authority.certificate + authority.privateKey);
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -CA ca -subj /CN=${serverName}`;
  execFileSync('openssl', `${request} -keyout key -out crt`.split(' '), { cwd, stdio: 'pipe' });
  stock = { certificate: readFileSync(join(cwd, 'crt'), 'utf8'), privateKey: readFileSync(join(cwd, 'key'), 'utf8') };
  ca = authority.certificate;
  rmSync(cwd, { recursive: true });
});

const refusal = (words) => ({ status: 'retry', error: expect.stringContaining(words) });

it.each([
  ['splunk', [200, { code: 0 }]],
  ['opensearch', [200, { items: [{ create: { status: 201 } }] }]],
  ['otlp', [200]],
  ['webhook', [200]],
  ['datadog', [202]],
  ['s3', [200, '', { etag: '"1"' }]],
])('a %s sink takes a private authority and another name, and lends them to no other sink', async (type, reply) => {
  const { url, requests } = await mockReceiver(open, () => reply, { type }, stock);
  const egress = new Egress({ allow: ['127.0.0.1'], services: [] });
  onTestFinished(() => egress.close());
  const send = (trust) => open({ type, url, format: 'native', accessKeyId: 'id', ...trust }, egress).send(batchOf(1));

  expect(await send({ ca, serverName })).toMatchObject({ status: 'delivered' });
  expect(await send({})).toMatchObject(refusal('as ca'));
  expect(await send({ serverName })).toMatchObject(refusal('as ca'));
  expect(await send({ ca })).toMatchObject(refusal('as serverName'));
  expect(await send({ ca, serverName: 'other.example' })).toMatchObject(refusal('as serverName'));
  expect(await openForTest(open, { type, url, accessKeyId: 'id', ca, serverName }, []).send(batchOf(1))).toMatchObject(
    refusal('SLUICE_EGRESS_ALLOW'),
  );
  expect(requests).toHaveLength(1);
});

it('says in plain words that a port has no TLS', async () => {
  const { url } = await mockReceiver(open, () => [200], { type: 'otlp' });
  const transport = openForTest(open, { type: 'otlp', url: url.replace('http:', 'https:') });
  expect(await transport.send(batchOf(1))).toMatchObject(refusal("doesn't speak TLS"));
});

it('a syslog sink takes them too, and asks for that name', async () => {
  const asked: unknown[] = [];
  const server = createServer({ cert: stock.certificate, key: stock.privateKey }, (socket) => {
    asked.push(socket.servername);
    socket.on('error', () => {}).resume();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const target = { type: 'syslog', url: `tls://127.0.0.1:${server.address().port}`, ca };

  expect(await openForTest(open, { ...target, serverName }).send(batchOf(1))).toMatchObject({ status: 'delivered' });
  expect(asked).toEqual([serverName]);
  expect(await openForTest(open, target).send(batchOf(1))).toMatchObject(refusal('as serverName'));
});
