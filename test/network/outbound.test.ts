import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { createServer } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { ERAS, ForwardProxy, issueCertificate, referenceServer, Stack, textOf } from '@sluice/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';

const stack = new Stack();
let authority, authorityFile, proxy, acme, globex;

beforeAll(async () => {
  const folder = await mkdtemp(join(tmpdir(), 'sluice-authority-'));
  stack.own({ stop: () => rm(folder, { recursive: true }) });
  authority = await issueCertificate('authority');
  [acme, globex] = await Promise.all(['acme', 'globex'].map((name) => issueCertificate(name, authority)));
  await writeFile((authorityFile = join(folder, 'ca.pem')), authority.certificate);
  proxy = await stack.own(new ForwardProxy()).start();
  await stack.start({ env: { NODE_EXTRA_CA_CERTS: authorityFile, HTTPS_PROXY: proxy.url, NO_PROXY: 'corp.example' } });
});
afterAll(() => stack.stop());

/** A server behind TLS, which is told each client's name. Its URL on 127.0.0.2 leads to it only through the proxy. */
async function guardedServer(era = 'modern', signer = authority) {
  const upstream = await stack.upstream({ era });
  const { certificate: cert, privateKey: key } = await issueCertificate('server', signer);
  const front = createServer({ cert, key, ca: authority.certificate, requestCert: true }, (from, to) => {
    const headers = { ...from.headers, 'x-peer': from.socket.getPeerCertificate().subject?.CN ?? 'resumed' };
    const onward = request(upstream.url, { method: from.method, headers }, (answer) => {
      to.writeHead(answer.statusCode, answer.headers).flushHeaders();
      pipeline(answer, to, () => {});
    });
    from.pipe(onward.on('error', () => to.destroy()));
  });
  await once(front.listen(0, '127.0.0.1'), 'listening');
  stack.own({ stop: async () => front.close().closeAllConnections() });
  const { port } = front.address();
  const peers = () => upstream.calls.map(({ headers }) => headers['x-peer']);
  return { url: `https://127.0.0.2:${port}/mcp`, directUrl: `https://127.0.0.1:${port}/mcp`, peers };
}

async function tenantWith(spec) {
  const tenant = await stack.tenant();
  const [server, agent] = await Promise.all([tenant.addServer('up', spec), tenant.agent()]);
  return { tenant, server, agent };
}

describe('through a proxy, to a server under a private authority', () => {
  it.each(ERAS)("each tenant presents its own certificate to a %s server, and nobody else's", async (era) => {
    const { url, peers } = await guardedServer(era);
    const [first, second] = await Promise.all([acme, globex].map((own) => tenantWith({ url, clientCertificate: own })));
    for (const { agent } of [first, second, first]) await agent.call('up__echo');

    expect(peers()).toEqual(['acme', 'globex', 'acme']);
    expect(proxy.tunnels).toContain(new URL(url).host);
    expect((await tenantWith({ url })).server.status).toBe('unreachable');
  });

  it('a server under another authority is refused', async () => {
    const { url } = await guardedServer('modern', await issueCertificate('stranger'));
    const { server } = await tenantWith({ url, clientCertificate: acme });
    expect(server).toMatchObject({ status: 'unreachable', error: expect.stringContaining('certificate') });
  });

  it('the proxy itself is no destination', async () => {
    const answer = await (await stack.tenant()).admin.send('PUT', 'servers/up', { url: new URL(proxy.url).origin });
    expect(answer.body.code).toBe('egress.denied');
  });

  it("a command hears of the authority, and not of the proxy's password", async () => {
    const { agent } = await tenantWith(referenceServer('everything', 'stdio'));
    const env = JSON.parse(textOf(await agent.call('up__get-env')));
    expect(env).toMatchObject({ NODE_EXTRA_CA_CERTS: authorityFile, NO_PROXY: 'corp.example' });
    expect(env).not.toHaveProperty('HTTPS_PROXY');
  });
});

describe('a client certificate', () => {
  it('is kept for the same origin alone, and its key is never shown', async () => {
    const [{ directUrl: url }, other] = await Promise.all([guardedServer(), guardedServer()]);
    const { tenant } = await tenantWith({ url, clientCertificate: acme });
    const subjectAfter = async (spec) => (await tenant.admin.put('servers/up', spec)).clientCertificate?.subject;
    expect(await tenant.admin.post('servers/up/test', { url })).toMatchObject({ ok: true });
    expect(await tenant.admin.post('servers/up/test', { url: other.directUrl })).toMatchObject({ ok: false });
    expect(await subjectAfter({ url: `${url}/2` })).toBe('CN=acme');

    await expect.poll(() => tenant.records('kind=admin.server.update')).toHaveLength(1);
    const shown = [await tenant.admin.get('servers'), await tenant.admin.get('config'), await tenant.records()];
    expect(JSON.stringify(shown) + stack.sluice.output).not.toContain(acme.privateKey.split('\n')[1]);
    expect(await subjectAfter({ url: other.directUrl })).toBeUndefined();
    expect(await subjectAfter({ url, clientCertificate: acme })).toBe('CN=acme');
    expect(await subjectAfter({ url, clientCertificate: null })).toBeUndefined();
  });

  it.each(['modern', 'session'])("is presented by a %s server's connections, which follow its renewal", async (era) => {
    const { directUrl: url, peers } = await guardedServer(era);
    const { tenant, agent } = await tenantWith({ url, clientCertificate: acme });
    await tenant.admin.put('servers/up/connections/main', { label: 'Main', headers: { 'X-Key': 'k' } });
    const peerOfCall = () => agent.call('up__echo').then(() => peers().at(-1));
    await expect.poll(peerOfCall).toBe('acme');
    await tenant.addServer('up', { url, clientCertificate: globex });
    await expect.poll(peerOfCall).toBe('globex');
  });

  it("is not lent to someone's own account without an administrator's word", async () => {
    const { directUrl: url } = await guardedServer();
    const { tenant, agent } = await tenantWith({ url, clientCertificate: acme });
    const path = `servers/up/connections/own?owner=${agent.principal}`;
    const connects = async () => (await tenant.admin.as(agent.key).send('PUT', path, { label: 'Own' })).status;
    expect(await connects()).toBe(403);
    await tenant.addServer('up', { url, personalConnections: true });
    expect(await connects()).toBe(201);
  });

  it('is exported with a reference to its key, which another tenant has to give', async () => {
    const { directUrl: url } = await guardedServer();
    const [{ tenant }, copy] = await Promise.all([tenantWith({ url, clientCertificate: acme }), stack.tenant()]);
    const { servers } = await tenant.admin.get('config');
    expect(await tenant.admin.put('config', { servers })).toMatchObject({ changes: [] });
    expect((await copy.admin.send('PUT', 'config', { servers })).body.code).toBe('secret.missing');

    const secrets = { [servers.up.clientCertificate.privateKey.secret]: acme.privateKey };
    await copy.admin.put('config', { file: JSON.stringify({ servers }), secrets });
    await copy.serverWhen('up', ({ status }) => status === 'ready');
    const renewed = await copy.admin.put('config', { servers: { up: { url, clientCertificate: globex } } });
    expect(JSON.stringify(renewed)).not.toContain('PRIVATE KEY');
    const removed = await copy.admin.put('config', { servers: { up: { url, clientCertificate: null } } });
    expect(removed.changes).toHaveLength(1);
    expect(JSON.stringify(removed)).not.toContain('PRIVATE KEY');
  });

  it('is refused, by its field, when it could not work', async () => {
    const [{ directUrl: url }, tenant] = await Promise.all([guardedServer(), stack.tenant()]);
    const fieldOf = async (spec) => (await tenant.admin.send('PUT', 'servers/up', spec)).body.errors[0].field;
    const changed = (change) => fieldOf({ url, clientCertificate: { ...acme, ...change } });
    expect(await changed({ certificate: 'text' })).toBe('clientCertificate.certificate');
    expect(await changed({ privateKey: 'text' })).toBe('clientCertificate.privateKey');
    expect(await changed({ privateKey: globex.privateKey })).toBe('clientCertificate.privateKey');
    expect(await fieldOf({ url: url.replace('https', 'http'), clientCertificate: acme })).toBe('clientCertificate');
  });
});
