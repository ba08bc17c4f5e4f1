import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { until } from '@sluice/testing';

const KINDS = [undefined, 'internal', 'server', 'client'];
const STATUS_ERROR = 2;

/** A protobuf message's fields by number, each as a list of numbers or of bytes. */
function fieldsOf(bytes = Buffer.alloc(0)) {
  const fields = {};
  let at = 0;
  const take = (length) => bytes.subarray(at, (at += length));
  const varint = () => (bytes[at] < 128 ? bytes[at++] : bytes[at++] - 128 + 128 * varint());
  const readers = { 0: varint, 1: () => take(8), 2: () => take(varint()), 5: () => take(4) };
  while (at < bytes.length) {
    const tag = varint();
    (fields[tag >> 3] ??= []).push(readers[tag & 7]());
  }
  return fields;
}

const messagesIn = (fields, number) => (fields[number] ?? []).map((bytes) => fieldsOf(bytes));
const hex = (field) => field?.[0].toString('hex');

function attributesIn(fields, number) {
  const pairs = messagesIn(fields, number).map((pair) => [String(pair[1][0]), messagesIn(pair, 2)[0]]);
  return Object.fromEntries(pairs.map(([key, value]) => [key, value[1]?.[0].toString() ?? value[3]?.[0]]));
}

/** The numbers are those of OTLP's trace.proto. */
function spansIn(body) {
  return messagesIn(fieldsOf(body), 1).flatMap((ofResource) =>
    messagesIn(ofResource, 2)
      .flatMap((ofScope) => messagesIn(ofScope, 2))
      .map((span) => ({
        service: attributesIn(messagesIn(ofResource, 1)[0], 1)['service.name'],
        traceId: hex(span[1]),
        id: hex(span[2]),
        parentId: hex(span[4]),
        name: String(span[5][0]),
        kind: KINDS[span[6][0]],
        attributes: attributesIn(span, 9),
        links: messagesIn(span, 13).map((link) => hex(link[1])),
        failed: messagesIn(span, 15)[0]?.[3]?.[0] === STATUS_ERROR,
      })),
  );
}

/** Receives OTLP over HTTP. */
export async function startCollector(stack) {
  const bodies = [];
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    if (request.url === '/v1/traces') bodies.push(body);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  stack.own({ stop: async () => server.close().closeAllConnections() });
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    text: () => Buffer.concat(bodies).toString(),
    /** A trace's spans, in the order in which they ended, once its server span has. */
    trace: (id) =>
      until('a trace', () => {
        const spans = bodies.flatMap(spansIn).filter(({ traceId }) => traceId === id);
        return spans.some(({ kind }) => kind === 'server') ? spans : undefined;
      }),
  };
}
