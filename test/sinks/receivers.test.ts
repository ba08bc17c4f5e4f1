import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createTcpServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { until } from '@sluice/testing';
import { expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';

const stack = useSharedStack();

const bulkAnswer = (body) => ({
  errors: false,
  items: body.match(/^\{"create"/gm).map(() => ({ create: { status: 201 } })),
});

/** Each transport's own rules are tested in its library. This shows that the worker drives them all. */
it.concurrent.for([
  { spec: { type: 'splunk', token: 'token' }, answer: () => ({ code: 0 }) },
  { spec: { type: 'opensearch', format: 'ocsf' }, answer: bulkAnswer },
  { spec: { type: 'otlp' }, answer: () => ({}) },
  { spec: { type: 'syslog', format: 'cef' } },
])('a $spec.type sink gets a record', async ({ spec, answer }) => {
  let received = '';
  const server = answer
    ? createHttpServer(async (request, response) => {
        const body = await text(request);
        received += body;
        response.setHeader('content-type', 'application/json').end(JSON.stringify(answer(body)));
      })
    : createTcpServer((socket) => socket.unref().on('data', (chunk) => (received += String(chunk))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  stack.own({ stop: async () => server.close() });
  const tenant = await stack.tenant();

  await tenant.admin.put('sinks/siem', {
    ...spec,
    url: `${answer ? 'http' : 'tcp'}://127.0.0.1:${server.address().port}`,
  });

  await until('delivery', async () => (await tenant.admin.get('sinks/siem')).status.deliveredSeq >= 2);
  const [{ id }] = await tenant.records('kind=admin.sink.create');
  expect(await until('the record', () => received.includes(id))).toBe(true);
});
