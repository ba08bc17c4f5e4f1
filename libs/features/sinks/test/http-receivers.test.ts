import { LIMITS } from '@sluice/contracts';
import { describe, expect, it } from 'vitest';
import { openDatadog } from '../src/transports/datadog.ts';
import { openOpenSearch } from '../src/transports/opensearch.ts';
import { openOtlp } from '../src/transports/otlp.ts';
import { openSplunk } from '../src/transports/splunk.ts';
import { Webhook } from '../src/transports/webhook.ts';
import { batchOf, checkpoint, HOSTILE, record, recordSaying } from './events.ts';
import { linesOf, mockReceiver, openForTest, SIGN_IN_PAGE } from './mock-receiver.ts';

const DELIVERED = { status: 'delivered', rejected: [] };

describe.each([
  ['Splunk', openSplunk, '/services/collector/event'],
  ['bulk', openOpenSearch, '/_bulk'],
  ['OTLP', openOtlp, '/v1/logs'],
  ['Datadog', openDatadog, '/api/v2/logs'],
])('as every HTTP receiver, %s', (_, open, path) => {
  it.each(['', '/', path])('is found from the path "%s"', async (url) => {
    const { transport, requests } = await mockReceiver(open, () => [503], { url });
    await transport.send(batchOf(1));
    expect(requests).toMatchObject([{ path }]);
  });

  it('is heeded when it asks for time, in seconds or by date', async () => {
    const waits = ['7', new Date(Date.now() + 60_000).toUTCString()];
    const { transport } = await mockReceiver(open, () => [429, {}, { 'retry-after': waits.shift()! }]);
    expect(await transport.send(batchOf(1))).toMatchObject({ status: 'retry', retryAfterMs: 7000 });
    expect(await transport.send(batchOf(1))).toMatchObject({ retryAfterMs: expect.closeTo(60_000, -4) });
  });

  it('is tried again after it hangs up', async () => {
    const { transport } = await mockReceiver(open, () => undefined);
    expect(await transport.send(batchOf(1))).toMatchObject({ status: 'retry' });
  });

  it('is not followed elsewhere', async () => {
    const { transport, requests } = await mockReceiver(open, () => [307, {}, { location: '/elsewhere' }]);
    expect(await transport.send(batchOf(1))).toMatchObject({ error: expect.stringContaining('307') });
    expect(requests).toHaveLength(1);
  });

  it.each([SIGN_IN_PAGE, 'Welcome!'])('has not read what it answers with 200 and %j', async (page) => {
    const { transport } = await mockReceiver(open, () => [200, page, { 'content-type': 'text/html' }]);
    expect(await transport.send(batchOf(1))).toMatchObject({ status: 'retry' });
  });

  it('is not reached past the egress policy', async () => {
    const { url, requests } = await mockReceiver(open, () => [200]);
    expect(await openForTest(open, { url }, []).send(batchOf(1))).toMatchObject({ status: 'retry' });
    expect(requests).toEqual([]);
  });

  it('is quoted without the secrets that it echoes', async () => {
    const words = 'bad t0ken, k3y and passw0rd';
    const body = { code: 4, text: words, message: words, error: { type: 'security_exception', reason: words } };
    const headers = { 'X-Key': 'Bearer k3y', 'X-Login': `Basic ${btoa('me:passw0rd')}` };
    const { transport } = await mockReceiver(open, () => [403, body], { token: 't0ken', headers });
    expect(await transport.send(batchOf(1))).toMatchObject({ error: expect.stringContaining('bad ***, *** and ***') });
  });
});

it.each([
  [SIGN_IN_PAGE, 'retry'],
  ['<meta http-equiv="refresh" content="0; url=/login">', 'retry'],
  ['ok', 'delivered'],
  ['<response><body>ok</body></response>', 'delivered'],
])('a webhook that answers 200 with %j, called HTML, means %s', async (body, status) => {
  const open = (target, egress) => new Webhook(target, egress, 'stream');
  const { transport } = await mockReceiver(open, () => [200, body, { 'content-type': 'text/html' }]);
  expect(await transport.send(batchOf(1))).toMatchObject({ status });
});

describe('Splunk', () => {
  it('gets records and then checkpoints, with its token and metadata', async () => {
    const { transport, requests } = await mockReceiver(openSplunk, () => [200, { code: 0 }], {
      token: 't',
      index: 'sec',
    });
    const event = recordSaying(1, HOSTILE);

    expect(await transport.send({ records: [event], checkpoints: [checkpoint(1)] })).toEqual(DELIVERED);
    expect(requests[0].headers.authorization).toBe('Splunk t');
    expect(linesOf(requests[0])).toMatchObject([
      { time: 1798191000.123, index: 'sec', sourcetype: 'sluice:native', event },
      { event: checkpoint(1) },
    ]);
  });

  it.each([
    [200, 24, 'delivered'],
    [200, undefined, 'retry'],
    [400, 7, 'retry'],
    [400, 10, 'retry'],
    [403, 4, 'retry'],
    [500, 8, 'retry'],
  ])('answering %i with code %s means %s', async (status, code, expected) => {
    const { transport } = await mockReceiver(openSplunk, () => [status, { code, 'invalid-event-number': 0 }]);
    expect(await transport.send(batchOf(1))).toMatchObject({ status: expected });
  });

  it.each([
    ['names', (index) => [400, { code: 6, 'invalid-event-number': index }]],
    ['does not name', () => [400, { code: 6 }]],
    ['finds too large', () => [413]],
  ])('gets all but the events that it %s', async (_, refuse) => {
    const taken: number[] = [];
    const { transport } = await mockReceiver(openSplunk, (request) => {
      const numbers = linesOf(request).map(({ event }) => event.seq);
      const bad = numbers.findIndex((seq) => seq === 2 || seq === 5);
      if (bad >= 0) return refuse(bad);
      taken.push(...numbers);
      return [200, { code: 0 }];
    });

    expect(await transport.send(batchOf(1, 2, 3, 4, 5, 6))).toMatchObject({ rejected: [{ seq: 2 }, { seq: 5 }] });
    expect(taken).toEqual([1, 3, 4, 6]);
  });

  it('gets a large batch in parts', async () => {
    const { transport, requests } = await mockReceiver(openSplunk, () => [200, { code: 0 }]);
    const detail = { text: 'x'.repeat(LIMITS.receiverRequestBytes / 3) };
    await transport.send({ records: [1, 2, 3].map((seq) => record(seq, { detail })), checkpoints: [] });
    expect(requests.map((request) => linesOf(request).map(({ event }) => event.seq))).toEqual([[1, 2], [3]]);
  });

  it('is asked on one channel until it has indexed', async () => {
    const replies = [{ code: 0, ackId: 4 }, { acks: { 4: false } }, { acks: { 4: true } }];
    const { transport, requests } = await mockReceiver(openSplunk, () => [200, replies.shift()], { ack: true });

    expect(await transport.send(batchOf(1))).toEqual(DELIVERED);
    const channel = { 'x-splunk-request-channel': requests[0].headers['x-splunk-request-channel'] ?? 'none' };
    const poll = { path: '/services/collector/ack', body: '{"acks":[4]}', headers: channel };
    expect(requests.slice(1)).toMatchObject([poll, poll]);
  });

  it.each([
    [{ code: 0 }, 'stop'],
    [{ code: 0, ackId: 4 }, 'retry'],
  ])('has not delivered without the acknowledgment that was asked for: %j', async (reply, status) => {
    const { transport } = await mockReceiver(openSplunk, () => [200, reply], { ack: true });
    expect(await transport.send(batchOf(1))).toMatchObject({ status });
  });
});

describe('bulk', () => {
  const answering = (...items) =>
    mockReceiver(openOpenSearch, () => [200, { items: items.map((create) => ({ create })) }]);

  it('creates each record under its id, in a shape that no input can change', async () => {
    const { transport, requests } = await answering({ status: 201 });
    const event = record(1, { tool: '2026-01-01', detail: { a: { b: 1 } } });

    expect(await transport.send({ records: [event], checkpoints: [] })).toEqual(DELIVERED);
    expect(requests[0].body).toMatch(/\n$/);
    expect(linesOf(requests[0])).toEqual([
      { create: { _index: 'sluice-audit', _id: event.id } },
      { ...event, '@timestamp': event.time, tool: ' 2026-01-01', detail: '{"a":{"b":1}}' },
    ]);
  });

  it('counts a duplicate as delivered, and sets aside what is rejected, a checkpoint too', async () => {
    const unfit = { status: 400, error: { type: 'mapper_parsing_exception', reason: 'value: no write index' } };
    const { transport } = await answering({ status: 409 }, unfit, { status: 201 }, unfit);
    expect(await transport.send({ ...batchOf(1, 2, 3), checkpoints: [checkpoint(9)] })).toMatchObject({
      rejected: [
        { seq: 2, reason: expect.stringContaining('mapper_parsing_exception') },
        { seq: 3, reason: expect.stringContaining('checkpoint at 9') },
      ],
    });
  });

  it.each([
    [429, 'rejected_execution_exception'],
    [503, 'unavailable_shards_exception'],
    [403, 'security_exception'],
    [404, 'index_not_found_exception'],
    [400, 'index_closed_exception'],
  ])('keeps a record whose item has %i %s', async (status, type) => {
    const { transport } = await answering({ status: 201 }, { status, error: { type } });
    expect(await transport.send(batchOf(1, 2))).toMatchObject({ status: 'retry' });
  });

  it('believes no answer that leaves a record out', async () => {
    const { transport } = await answering({ status: 201 });
    expect(await transport.send(batchOf(1, 2))).toMatchObject({ status: 'retry' });
  });
});

describe('OTLP', () => {
  it("gets logs in its JSON encoding, without a trace id that isn't one", async () => {
    const { transport, requests } = await mockReceiver(openOtlp, () => [200], { encoding: 'json' });
    const records = [record(1), recordSaying(2, HOSTILE)];

    expect(await transport.send({ records, checkpoints: [] })).toEqual(DELIVERED);
    const logs = JSON.parse(requests[0].body).resourceLogs[0].scopeLogs[0].logRecords;
    expect(logs.map(({ body }) => JSON.parse(body.stringValue))).toEqual(records);
    expect(logs.map(({ traceId }) => traceId)).toEqual([records[0].traceId, undefined]);
    expect(logs[0].timeUnixNano).toBe('1798191000123000000');
    expect(logs[0].attributes).toContainEqual({ key: 'sluice.seq', value: { intValue: 1 } });
  });

  const PROTOBUF = { 'content-type': 'application/x-protobuf' };
  const field = (tag, bytes) => Buffer.concat([Buffer.from([tag, bytes.length]), Buffer.from(bytes)]);

  it('gets protobuf by default, which is all that some intakes read', async () => {
    const { transport, requests } = await mockReceiver(openOtlp, ({ headers }) =>
      headers['content-type'] === PROTOBUF['content-type'] ? [200, '', PROTOBUF] : [415],
    );
    const batch = batchOf(1);
    expect(await transport.send(batch)).toEqual(DELIVERED);
    expect(requests[0].bytes.includes(JSON.stringify(batch.records[0]))).toBe(true);
  });

  it('is understood when it answers in protobuf', async () => {
    const long = 'no tenant '.repeat(20);
    const replies = [
      [200, field(0x0a, Buffer.concat([Buffer.from([0x08, 1]), field(0x12, 'too old')])), PROTOBUF],
      [400, Buffer.concat([Buffer.from([0x08, 3]), field(0x12, 'bad log'), field(0x1a, 'more')]), PROTOBUF],
      [400, Buffer.concat([Buffer.from([0x12, 0xc8, 0x01]), Buffer.from(long)]), PROTOBUF],
      [200, SIGN_IN_PAGE, PROTOBUF],
    ];
    const { transport } = await mockReceiver(openOtlp, () => replies.shift());
    const send = () => transport.send(batchOf(1));

    expect(await send()).toMatchObject({ rejected: [{ seq: 1, reason: expect.stringContaining('too old') }] });
    expect(await send()).toEqual({ status: 'stop', error: 'The receiver answered HTTP 400: bad log' });
    expect(await send()).toEqual({ status: 'stop', error: `The receiver answered HTTP 400: ${long}` });
    expect(await send()).toMatchObject({ status: 'retry' });
  });

  it.each([
    ['retry', [429, 502, 503, 504]],
    ['stop', [400, 401, 404, 500]],
  ])('means %s by %j', async (expected, statuses) => {
    for (const status of statuses) {
      const { transport } = await mockReceiver(openOtlp, () => [status]);
      expect(await transport.send(batchOf(1))).toMatchObject({ status: expected });
    }
  });

  it.each([
    ['0', []],
    ['2', [{ seq: 4, reason: expect.stringMatching(/2 of the 3 .* 4 to 6.*too old/) }]],
    [3, [{ seq: 4 }, { seq: 5 }, { seq: 6 }]],
  ])('has its rejection of %s in 3 shown, and not retried', async (rejectedLogRecords, rejected) => {
    const partialSuccess = { rejectedLogRecords, errorMessage: 'too old' };
    const { transport, requests } = await mockReceiver(openOtlp, () => [200, { partialSuccess }]);
    expect(await transport.send(batchOf(4, 5, 6))).toMatchObject({ status: 'delivered', rejected });
    expect(requests).toHaveLength(1);
  });
});
