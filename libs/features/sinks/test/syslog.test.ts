import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { until } from '@sluice/testing';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { formatLine } from '../src/formats/index.ts';
import { openSyslog } from '../src/transports/syslog.ts';
import { batchOf, checkpoint, everyRecord, record } from './events.ts';
import { openForTest } from './mock-receiver.ts';
import { HAS_RSYSLOG, startRsyslog } from './rsyslog.ts';

describe.skipIf(!HAS_RSYSLOG)('a real rsyslogd', () => {
  let rsyslog: Awaited<ReturnType<typeof startRsyslog>>;
  beforeAll(async () => void (rsyslog = await startRsyslog()));
  afterAll(() => rsyslog?.stop());
  const urlOf = (scheme) => `${scheme}://127.0.0.1:${rsyslog.ports[scheme]}`;

  describe.each([
    ['tcp', 'newline'],
    ['tcp', 'octet-counting'],
    ['tls', 'newline'],
    ['tls', 'octet-counting'],
  ])('over %s with %s', (scheme, framing) => {
    it.each(['native', 'ocsf', 'cef'] as const)('parses one message for each event as %s', async (format) => {
      const records = everyRecord();
      const transport = openForTest(openSyslog, { url: urlOf(scheme), format, framing, ca: rsyslog.ca });

      expect(await transport.send({ records, checkpoints: [checkpoint(1)] })).toEqual({
        status: 'delivered',
        rejected: [],
      });
      const messages = await rsyslog.take(records.length + 1);
      expect(messages).toMatchObject([
        ...records.map((event) => ({
          'protocol-version': '1',
          'app-name': 'sluice',
          'structured-data': `[meta sequenceId="${event.seq}"]`,
          time: event.time,
          msgid: event.kind,
          msg: formatLine(event, format),
        })),
        { pri: '110', msgid: 'audit.checkpoint', msg: formatLine(checkpoint(1), format) },
      ]);
    });
  });

  it('gets no message so long that it would cut it in two', async () => {
    const text = 'é'.repeat(5000);
    const records = [record(1, { detail: { text } }), record(2, { tool: text }), record(3)];
    const delivery = await openForTest(openSyslog, { url: urlOf('tcp') }).send({ records, checkpoints: [] });

    expect(delivery).toMatchObject({ status: 'delivered', rejected: [{ seq: 2 }] });
    expect((await rsyslog.take(2)).map(({ msg }) => JSON.parse(msg))).toMatchObject([
      { seq: 1, detail: { omitted: expect.any(String) } },
      { seq: 3 },
    ]);
  });

  it('gets nothing while its certificate is not trusted', async () => {
    const delivery = await openForTest(openSyslog, { url: urlOf('tls') }).send(batchOf(1));
    expect(delivery).toMatchObject({ status: 'retry', error: expect.stringContaining('certificate') });
  });

  it('gets nothing under a name that its certificate lacks', async () => {
    const target = { url: `tls://localhost:${rsyslog.ports.tls}`, ca: rsyslog.ca };
    const delivery = await openForTest(openSyslog, target).send(batchOf(1));
    expect(delivery).toMatchObject({ status: 'retry', error: expect.stringContaining('does not match') });
  });
});

describe('a syslog connection', () => {
  async function listen(onSocket: (socket: Socket) => void): Promise<string> {
    const server = createServer(onSocket);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    return `tcp://127.0.0.1:${(server.address() as AddressInfo).port}`;
  }

  it('starts with the recent tail when the one before was lost', async () => {
    const peers: { socket: Socket; text: string }[] = [];
    const url = await listen((socket) => {
      const peer = { socket, text: '' };
      peers.push(peer);
      socket.on('data', (bytes) => (peer.text += bytes));
    });
    const transport = openForTest(openSyslog, { url });
    await transport.send(batchOf(1));
    await transport.send(batchOf(2));
    await once(peers[0].socket.end(), 'close');

    expect(await transport.send(batchOf(3))).toMatchObject({ status: 'delivered' });
    await until('the third record', () => peers[1]?.text.includes('sequenceId="3"'));
    expect(peers[1].text.match(/(?<=sequenceId=")\d+/g)).toEqual(['1', '2', '3']);
  });

  it.each(['tcp', 'tls'])('has delivered nothing if the receiver hangs up at once, over %s', async (scheme) => {
    const url = (await listen((socket) => socket.resume().end())).replace('tcp', scheme);
    expect(await openForTest(openSyslog, { url }).send(batchOf(1))).toMatchObject({ status: 'retry' });
  });

  it('is read, by default, by a receiver that splits at newlines', async () => {
    let text = '';
    const url = await listen((socket) => socket.on('data', (bytes) => (text += bytes)));
    await openForTest(openSyslog, { url }).send(batchOf(1, 2));
    await expect.poll(() => text).toMatch(/^(<110>1 .*\}\n){2}$/);
  });

  it('has delivered nothing to a web server', async () => {
    const url = await listen((socket) => socket.resume().write('HTTP/1.1 400 Bad Request\r\n\r\n'));
    expect(await openForTest(openSyslog, { url }).send(batchOf(1))).toMatchObject({ status: 'retry' });
  });

  it('is not opened past the egress policy', async () => {
    const url = await listen((socket) => socket.destroy());
    const delivery = await openForTest(openSyslog, { url }, []).send(batchOf(1));
    expect(delivery).toMatchObject({ status: 'retry', error: expect.stringContaining('SLUICE_EGRESS_ALLOW') });
  });
});
