import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { until } from '@sluice/testing';

/** A webhook's receiver. `answer` gives the status for a request, or a promise of it; only a 200 keeps its records. */
export async function startReceiver(stack, answer = () => 200, port = 0) {
  const receiver = {
    answer,
    requests: [],
    records: [],
    seqs: () => receiver.records.map(({ seq }) => seq),
    has: (kind) => until(`a record of ${kind}`, () => receiver.records.find((record) => record.kind === kind)),
  };
  const server = createServer(async (incoming, response) => {
    const raw = await text(incoming).catch(() => undefined);
    if (raw === undefined) return;
    const request = { headers: incoming.headers, raw, ...JSON.parse(raw) };
    receiver.requests.push(request);
    const status = await receiver.answer(request);
    if (status === 200) receiver.records.push(...request.records);
    response.writeHead(status).end(`You sent ${incoming.headers.authorization}`);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  stack.own({ stop: async () => server.close().closeAllConnections() });
  const spec = { type: 'webhook', url: `http://127.0.0.1:${server.address().port}/hook` };
  return Object.assign(receiver, { spec });
}

export function statusWhen(tenant, name, holds, timeoutMs) {
  const probe = async () => {
    const { status } = await tenant.operator.get(`sinks/${name}`);
    return holds(status) && status;
  };
  return until(`the status of the sink ${name}`, probe, timeoutMs);
}

export const range = (from, through) => Array.from({ length: through - from + 1 }, (_, index) => from + index);

/** A promise that the test settles. */
export function deferred() {
  let resolve;
  return { promise: new Promise((settle) => (resolve = settle)), resolve };
}
