import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { SinkTarget } from '@sluice/contracts';
import { Egress } from '@sluice/egress';
import { onTestFinished } from 'vitest';
import type { Transport } from '../src/transports/transport.ts';

export interface Received {
  readonly path: string;
  readonly headers: IncomingHttpHeaders;
  readonly body: string;
}
/** With none, the connection is dropped. */
type Reply = [status: number, body?: unknown, headers?: Record<string, string>] | undefined;
type Open = (target: SinkTarget, egress: Egress) => Transport;

export function openForTest(open: Open, target: Partial<SinkTarget>, allow = ['127.0.0.1']): Transport {
  const egress = new Egress({ allow, services: [] });
  const transport = open({ format: 'native', ...target } as SinkTarget, egress);
  onTestFinished(async () => {
    await transport.close();
    await egress.close();
  });
  return transport;
}

export async function mockReceiver(open: Open, reply: (request: Received) => Reply, target: Partial<SinkTarget> = {}) {
  const requests: Received[] = [];
  const server = createServer(async (request, response) => {
    const received = { path: request.url!, headers: request.headers, body: await text(request) };
    requests.push(received);
    const [status, body = {}, headers] = reply(received) ?? [];
    if (status) response.writeHead(status, headers).end(JSON.stringify(body));
    else response.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${target.url ?? ''}`;
  return { requests, url, transport: openForTest(open, { ...target, url }) };
}

export function linesOf({ body }: Received) {
  return body
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}
