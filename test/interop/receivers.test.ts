import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { type Certified, freePort, issueCertificate, until } from '@sluice/testing';
import { beforeAll, describe, expect, it } from 'vitest';
import { runSluice } from '../cli/run-sluice.ts';
import { statusWhen } from '../sinks/webhook-receiver.ts';
import { useSharedStack } from '../use-stack.ts';
import { type Program, scratchFolder, startProgram } from './harness/index.ts';
import { installCollector, installSeaweedFs, installSyslogNg } from './programs/receivers.ts';

const INSTALL_MS = 900_000;
const HOSTILE = 'é😀 "]\r\n40 <110>1 - - sluice - forged - \u2028';

const stack = useSharedStack();
let folder: string;
let tls: Certified;
let trust: { ca: string; serverName: string };

beforeAll(async () => {
  folder = await scratchFolder(stack);
  const authority = await issueCertificate('authority');
  tls = await issueCertificate('receiver.example', authority);
  trust = { ca: authority.certificate, serverName: 'receiver.example' };
  await writeFile(join(folder, 'crt'), tls.certificate);
  await writeFile(join(folder, 'key'), tls.privateKey);
});

async function freePorts(...names: string[]): Promise<Record<string, number>> {
  const ports = {};
  for (const name of names) ports[name] = await freePort();
  return ports;
}

/** Makes a tenant whose log has a caller's own text, and a sink for all of it. Returns once that has been delivered. */
async function deliver(spec) {
  const { tenant, agent } = await stack.tenantWithServer();
  await agent.call(HOSTILE);
  const { seq } = await tenant.recordOf(await agent.call('up__echo'));
  await tenant.admin.put('sinks/out', { fromSeq: 1, ...spec });
  await statusWhen(tenant, 'out', ({ deliveredSeq, lastError }) => {
    if (lastError) throw new Error(lastError);
    return deliveredSeq >= seq;
  });
  const records = (await tenant.records()).filter((record) => record.seq <= seq);
  expect(JSON.stringify(records)).toContain('forged');
  return { tenant, agent, records };
}

const among = (texts: string[], { name }) =>
  texts.map((text) => JSON.parse(text)).filter(({ tenant, type }) => tenant === name && !type);

describe('OpenTelemetry Collector', () => {
  let collector: Program;
  let ports: Record<string, number>;

  beforeAll(async () => {
    const home = await installCollector();
    ports = await freePorts('otlp', 'small', 'secure', 'lines', 'counted');
    const at = (name) => `127.0.0.1:${ports[name]}`;
    const files = { cert_file: join(folder, 'crt'), key_file: join(folder, 'key') };
    const receivers = {
      otlp: { protocols: { http: { endpoint: at('otlp') } } },
      'otlp/small': { protocols: { http: { endpoint: at('small'), max_request_body_size: 10 } } },
      'otlp/secure': { protocols: { http: { endpoint: at('secure'), tls: files } } },
      'syslog/lines': { protocol: 'rfc5424', tcp: { listen_address: at('lines') } },
      'syslog/counted': {
        protocol: 'rfc5424',
        enable_octet_counting: true,
        tcp: { listen_address: at('counted'), tls: files },
      },
    };
    collector = await startProgram(stack, [join(home, 'collector'), JSON.stringify(receivers)]);
    for (const port of Object.values(ports)) await collector.listening(port);
  }, INSTALL_MS);

  const logsOf = (receiver: string) =>
    collector.output
      .split('\n')
      .slice(0, -1)
      .filter((line) => line.startsWith(receiver))
      .flatMap((line) => JSON.parse(line.slice(line.indexOf(' '))).resourceLogs)
      .flatMap(({ scopeLogs }) => scopeLogs.flatMap(({ logRecords }) => logRecords));
  const attribute = (log, name) => log.attributes?.find(({ key }) => key === name)?.value;

  it.for([
    ['protobuf, by default', () => ({ url: `http://127.0.0.1:${ports.otlp}` })],
    ['JSON', () => ({ url: `http://127.0.0.1:${ports.otlp}`, encoding: 'json' })],
    ['protobuf under a private authority', () => ({ url: `https://127.0.0.1:${ports.secure}`, ...trust })],
  ])('reads OTLP as %s', async ([, specOf]) => {
    const { tenant, records } = await deliver({ type: 'otlp', ...specOf() });
    const bodies = () => logsOf('otlp').map(({ body }) => body.stringValue);
    await expect.poll(() => among(bodies(), tenant).slice(0, records.length)).toEqual(records);

    const call = records.at(-1);
    const log = logsOf('otlp').find((each) => attribute(each, 'log.record.uid').stringValue === call.id);
    expect(log).toMatchObject({
      timeUnixNano: `${Date.parse(call.time)}000000`,
      eventName: 'sluice.tool.call',
      severityText: 'INFO',
    });
    expect(log.traceId ?? null).toBe(call.traceId);
    expect(attribute(log, 'sluice.seq')).toEqual({ intValue: String(call.seq) });
  });

  it('has its refusal in protobuf shown in words', async () => {
    const tenant = await stack.tenant();
    await tenant.admin.put('sinks/out', { type: 'otlp', url: `http://127.0.0.1:${ports.small}`, paused: true });
    expect((await tenant.admin.post('sinks/out/test')).error).toMatch(/HTTP 4\d\d: http: request body too large$/);
  });

  it.for([
    ['with the defaults of both', () => ({ url: `tcp://127.0.0.1:${ports.lines}` })],
    [
      'with octet counting over TLS',
      () => ({ url: `tls://127.0.0.1:${ports.counted}`, framing: 'octet-counting', ...trust }),
    ],
  ])('reads syslog %s', async ([, specOf]) => {
    const { tenant, records } = await deliver({ type: 'syslog', ...specOf() });
    const messages = () => logsOf('syslog').map((log) => attribute(log, 'message').stringValue);
    await expect
      .poll(() =>
        among(messages(), tenant)
          .toSorted((a, b) => a.seq - b.seq)
          .slice(0, records.length),
      )
      .toEqual(records);
  });
});

describe('syslog-ng', () => {
  let ports: Record<string, number>;
  const messages = async () => (await readFile(join(folder, 'messages'), 'utf8')).split('\n').slice(0, -1);

  beforeAll(async () => {
    const home = await installSyslogNg();
    ports = await freePorts('lines', 'secure', 'counted');
    const at = (name) => `ip(127.0.0.1) port(${ports[name]})`;
    await writeFile(join(folder, 'messages'), '');
    await writeFile(
      join(folder, 'syslog-ng.conf'),
      `@version: 3.38
       options { use-dns(no); dns-cache(no); };
       log {
         source {
           network(${at('lines')} flags(syslog-protocol));
           network(${at('secure')} flags(syslog-protocol) transport(tls)
             tls(cert-file("${folder}/crt") key-file("${folder}/key") peer-verify(optional-untrusted)));
           syslog(${at('counted')});
         };
         destination { file("${folder}/messages" template("$MESSAGE\\n")); };
       };`,
    );
    const libraries = `$(echo usr/lib/syslog-ng usr/lib/*-linux-gnu lib/*-linux-gnu | tr ' ' :)`;
    const files = `-f ${folder}/syslog-ng.conf -R ${folder}/persist -p ${folder}/pid -c ${folder}/control`;
    const command = `LD_LIBRARY_PATH=${libraries} exec usr/sbin/syslog-ng -Fe --no-caps --module-path usr/lib/syslog-ng/[0-9]* ${files}`;
    const program = await startProgram(stack, ['bash', '-c', command], { cwd: home });
    for (const port of Object.values(ports)) await program.listening(port);
  }, INSTALL_MS);

  it.for([
    ['lines, by default', () => ({ url: `tcp://127.0.0.1:${ports.lines}` })],
    ['lines over TLS', () => ({ url: `tls://127.0.0.1:${ports.secure}`, ...trust })],
    ['octet counting', () => ({ url: `tcp://127.0.0.1:${ports.counted}`, framing: 'octet-counting' })],
  ])('reads %s', async ([, specOf]) => {
    const { tenant, records } = await deliver({ type: 'syslog', ...specOf() });
    await expect.poll(async () => among(await messages(), tenant).slice(0, records.length)).toEqual(records);
  });

  it('is not said to have lines when it wants octet counting', async () => {
    const tenant = await stack.tenant();
    await tenant.admin.put('sinks/out', { type: 'syslog', url: `tcp://127.0.0.1:${ports.counted}`, paused: true });
    expect(await tenant.admin.post('sinks/out/test')).toMatchObject({
      ok: false,
      error: expect.stringContaining('framing'),
    });
  });
});

describe('SeaweedFS', () => {
  const KEY = { accessKeyId: 'sluice', secretAccessKey: 'wJalr/XUtn+FEMI' };
  let bucket: string;
  let secure: string;

  beforeAll(async () => {
    const home = await installSeaweedFs();
    const names = ['master', 'volume', 'filer', 's3'].flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);
    const ports = await freePorts(...names, 's3.port.https');
    const identities = [
      {
        name: 'sluice',
        credentials: [{ accessKey: KEY.accessKeyId, secretKey: KEY.secretAccessKey }],
        actions: ['Write:audit'],
      },
      { name: 'anonymous', actions: ['Read:audit', 'List:audit'] },
    ];
    await writeFile(join(folder, 's3.json'), JSON.stringify({ identities }));
    await mkdir(join(folder, 'weed'));
    const flags = {
      ...ports,
      dir: join(folder, 'weed'),
      ip: '127.0.0.1',
      'ip.bind': '127.0.0.1',
      'master.telemetry': false,
      'master.volumeSizeLimitMB': 16,
      'volume.max': 20,
      'volume.minFreeSpace': '16MiB',
      'filer.localSocket': join(folder, 'filer.sock'),
      s3: true,
      's3.config': join(folder, 's3.json'),
      's3.cert.file': join(folder, 'crt'),
      's3.key.file': join(folder, 'key'),
      's3.localSocket': join(folder, 's3.sock'),
      's3.port.iceberg': 0,
    };
    const args = Object.entries(flags).map(([name, value]) => `-${name}=${value}`);
    const weed = await startProgram(stack, [join(home, 'env/bin/weed'), 'server', ...args]);
    for (const name of ['s3.port', 's3.port.https']) await weed.listening(ports[name]);
    await fetch(`http://127.0.0.1:${ports['filer.port']}/buckets/audit/`, { method: 'POST' });
    bucket = `http://127.0.0.1:${ports['s3.port']}/audit`;
    secure = `https://127.0.0.1:${ports['s3.port.https']}/audit`;
  }, INSTALL_MS);

  /** Copies a tenant's objects to a folder, as `aws s3 sync` would. */
  async function download(tenant) {
    const copy = await scratchFolder(stack);
    const listing = await (await fetch(`${bucket}?list-type=2&prefix=logs/${tenant.name}`)).text();
    const files = [];
    for (const key of listing.match(/(?<=<Key>)[^<]+/g)) {
      files.push(join(copy, key));
      await mkdir(dirname(files.at(-1)), { recursive: true });
      await writeFile(files.at(-1), Buffer.from(await (await fetch(`${bucket}/${key}`)).arrayBuffer()));
    }
    await writeFile(join(copy, 'key.pem'), (await tenant.admin.send('GET', 'audit/key')).text);
    const verify = (path = copy) => runSluice(['audit', 'verify', path, '--key', join(copy, 'key.pem')]);
    return { files, verify };
  }

  it('holds a log that verifies offline, after a test and a replay too, and shows an edit or a gap', async () => {
    const { tenant, agent } = await deliver({
      type: 's3',
      url: `${bucket}/logs`,
      ...KEY,
      intervalSeconds: 0,
      fromSeq: 3,
    });
    async function callAndDeliver() {
      const { seq } = await tenant.recordOf(await agent.call('up__echo'));
      await statusWhen(tenant, 'out', ({ deliveredSeq }) => deliveredSeq >= seq);
      return seq;
    }
    expect(await tenant.admin.post('sinks/out/test')).toMatchObject({ ok: true });
    await tenant.admin.post('sinks/out/replay', { fromSeq: 5 });
    await callAndDeliver();
    const lost = await callAndDeliver();
    const last = await callAndDeliver();

    const { files, verify } = await download(tenant);
    expect(files[0]).toMatch(/\/logs\/[\w-]+\/\d{4}\/\d\d\/\d\d\/0+3-\d+-\w+\.ndjson\.gz$/);
    expect(await verify()).toEqual({ code: 0, output: `Intact: records 3 to ${last}, all signed.\n` });
    expect(await verify(files[0])).toMatchObject({ code: 0 });

    await rm(files.find((file) => file.includes(`0${lost}-0`)));
    expect(await verify()).toMatchObject({ code: 1, output: expect.stringContaining(`at record ${lost} `) });
    await writeFile(
      files[0],
      gzipSync(
        gunzipSync(await readFile(files[0]))
          .toString()
          .replace('"admitted"', '"refused"'),
      ),
    );
    expect(await verify()).toMatchObject({ code: 1, output: expect.stringMatching(/at record 3 .*edited/) });
  });

  it('is written to under a private authority', async () => {
    const { tenant } = await deliver({ type: 's3', url: `${secure}/logs/`, ...KEY, ...trust });
    expect(await (await download(tenant)).verify()).toMatchObject({
      code: 0,
      output: expect.stringContaining('records 1 to'),
    });
  });

  it('refuses a wrong key, and then gets every record', async () => {
    const tenant = await stack.tenant();
    const spec = { type: 's3', url: `${bucket}/logs`, ...KEY, fromSeq: 1 };
    await tenant.admin.put('sinks/out', { ...spec, secretAccessKey: 'wrong' });
    const status = await statusWhen(tenant, 'out', ({ lastError }) => lastError);
    expect(status).toMatchObject({ deliveredSeq: 0, lastError: expect.stringContaining('SignatureDoesNotMatch') });

    await tenant.admin.put('sinks/out', spec);
    await until('delivery', async () => (await tenant.admin.get('sinks/out')).status.deliveredAt);
    expect(await (await download(tenant)).verify()).toMatchObject({
      code: 0,
      output: expect.stringContaining('records 1 to'),
    });
  });
});
