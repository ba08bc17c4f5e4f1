import { LIMITS } from '@sluice/contracts';
import { type Certified, issueCertificate } from '@sluice/testing';
import { beforeAll, describe, expect, it } from 'vitest';
import { openDatadog } from '../src/transports/datadog.ts';
import { cloudOf } from '../src/transports/entra-tokens.ts';
import { openSentinel } from '../src/transports/sentinel.ts';
import { batchOf, checkpoint, everyRecord, record } from './events.ts';
import { AZURE, azureIntake, datadogIntake } from './hosted-intakes.ts';
import { mockReceiver, openForTest, SIGN_IN_PAGE } from './mock-receiver.ts';

const DELIVERED = { status: 'delivered', rejected: [] };
const retry = (words) => ({ status: 'retry', error: expect.stringMatching(words) });
const OMITTED = { omitted: expect.any(String) };

describe('Datadog', () => {
  async function start(target = {}) {
    const { logs, reply } = datadogIntake('k3y');
    return { logs, ...(await mockReceiver(openDatadog, reply, { apiKey: 'k3y', ...target })) };
  }

  it('gets each event whole, with its tags and status', async () => {
    const { transport, logs } = await start({ tags: ['env:prod'] });
    const records = everyRecord();
    expect(await transport.send({ records, checkpoints: [checkpoint(1)] })).toEqual(DELIVERED);
    expect(logs.map((log) => log.sluice)).toEqual([...records, checkpoint(1)]);
    expect(logs[1]).toMatchObject({ ddtags: 'tenant:acme,env:prod', status: 'warning', evt: { id: records[1].id } });
  });

  it('keeps a record that is older than it takes, which still has its own time', async () => {
    const { transport, logs } = await start();
    const records = [1, 19].map((hours) =>
      record(hours, { time: new Date(Date.now() - hours * 3_600_000).toISOString() }),
    );
    await transport.send({ records, checkpoints: [] });
    expect(logs.map((log) => log.sluice)).toEqual(records);
    expect(logs[0].timestamp).toBe(Date.parse(records[0].time));
  });

  it('gets no log that it would cut', async () => {
    const { transport, logs } = await start();
    const text = 'é'.repeat(LIMITS.datadogEventBytes / 2);
    const records = [record(1, { detail: { text } }), record(2, { tool: text }), record(3)];
    expect(await transport.send({ records, checkpoints: [] })).toMatchObject({ rejected: [{ seq: 2 }] });
    expect(logs.map((log) => log.sluice)).toMatchObject([{ seq: 1, detail: OMITTED }, { seq: 3 }]);
  });

  it('is retried while the key is wrong, which the error does not quote', async () => {
    const { transport } = await start({ apiKey: 'wr0ng' });
    expect(await transport.send(batchOf(1))).toMatchObject(retry(/403.*"\*\*\*"/));
  });
});

describe('Sentinel', () => {
  let tls: Certified;
  beforeAll(async () => void (tls = await issueCertificate('azure.example')));

  async function start(target = {}, intercept = (_) => undefined) {
    const azure = azureIntake();
    const { url, requests } = await mockReceiver(
      openSentinel,
      (request) => intercept(request) ?? azure.reply(request),
      AZURE,
      tls,
    );
    const whole = { ...AZURE, url, authority: url, ca: tls.certificate, ...target };
    return { azure, requests, whole, transport: openForTest(openSentinel, whole) };
  }

  it("gets an array of rows under one token of Entra's", async () => {
    const { azure, transport } = await start();
    const records = everyRecord();
    expect(await transport.send({ records, checkpoints: [] })).toEqual(DELIVERED);
    expect(await transport.send({ records: [], checkpoints: [checkpoint(1)] })).toEqual(DELIVERED);

    expect(azure.rows.map((row) => row.Event)).toEqual([...records, checkpoint(1)]);
    expect(azure.rows[0]).toMatchObject({
      TimeGenerated: records[0].time,
      EventId: records[0].id,
      Seq: 1,
      Actor: 'ci-bot',
    });
    expect(azure.issued).toBe(1);
  });

  it('gets a new token once it has refused one, which the error does not quote', async () => {
    const { azure, transport } = await start();
    await transport.send(batchOf(1));
    azure.tokens.length = 0;
    expect(await transport.send(batchOf(2))).toMatchObject(retry(/401: InvalidToken: Bearer \*\*\*$/));
    expect(await transport.send(batchOf(2))).toEqual(DELIVERED);
  });

  it('gets no field that it would cut, and no request over its size', async () => {
    const { azure, transport } = await start();
    const sized = (seq, length) => record(seq, { detail: { text: 'x'.repeat(length) } });
    const records = [sized(1, 70_000), ...Array.from({ length: 20 }, (_, index) => sized(index + 2, 60_000))];
    expect(await transport.send({ records, checkpoints: [] })).toEqual(DELIVERED);
    expect(azure.rows.map((row) => row.Event)).toEqual([{ ...records[0], detail: OMITTED }, ...records.slice(1)]);
  });

  it.each([
    [{ clientSecret: 'wr0ng-secret' }, /AADSTS7000215: Invalid client secret \*\*\*/],
    [{ stream: 'Custom-Other' }, /400: InvalidStream/],
    [{ ca: '' }, /Entra gave no token.*as ca/],
  ])('keeps the records while %j is wrong, and says why', async (change, words) => {
    expect(await (await start(change)).transport.send(batchOf(1))).toMatchObject(retry(words));
  });

  it.each(['/token', '/streams/'])('has read nothing if %s answers with a page', async (part) => {
    const { transport } = await start({}, ({ path }) => (path.includes(part) ? [200, SIGN_IN_PAGE] : undefined));
    expect(await transport.send(batchOf(1))).toMatchObject(retry(/HTTP 200/));
  });

  it('asks for no token past the egress policy', async () => {
    const { whole, requests } = await start();
    expect(await openForTest(openSentinel, whole, []).send(batchOf(1))).toMatchObject(retry(/SLUICE_EGRESS_ALLOW/));
    expect(requests).toEqual([]);
  });

  it.each([
    ['com', 'login.microsoftonline.com'],
    ['us', 'login.microsoftonline.us'],
    ['cn', 'login.chinacloudapi.cn'],
  ])('signs in to the cloud of an endpoint in azure.%s', (cloud, host) => {
    const { authority, scope } = cloudOf({ url: `https://a.b-1.ingest.monitor.azure.${cloud}` });
    expect([authority.host, scope]).toEqual([host, `https://monitor.azure.${cloud}/.default`]);
  });
});
