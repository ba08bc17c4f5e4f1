import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type RequestListener } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import type { SinkTarget } from '@sluice/contracts';
import { Egress } from '@sluice/egress';
import type { Certified } from '@sluice/testing';
import { onTestFinished } from 'vitest';
import type { Transport } from '../src/transports/transport.ts';

export interface Received {
  readonly method: string;
  readonly path: string;
  readonly headers: IncomingHttpHeaders;
  readonly bytes: Buffer;
  readonly body: string;
}
/** With none, the connection is dropped. A body goes as JSON, unless it is text or bytes. */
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

export async function mockReceiver(
  open: Open,
  reply: (request: Received) => Reply,
  target: Partial<SinkTarget> = {},
  tls?: Certified,
) {
  const requests: Received[] = [];
  const listener: RequestListener = async (request, response) => {
    const bytes = await buffer(request);
    const received = {
      method: request.method!,
      path: request.url!,
      headers: request.headers,
      bytes,
      body: bytes.toString(),
    };
    requests.push(received);
    const [status, body = {}, headers] = reply(received) ?? [];
    const isRaw = typeof body === 'string' || Buffer.isBuffer(body);
    if (status) response.writeHead(status, headers).end(isRaw ? body : JSON.stringify(body));
    else response.destroy();
  };
  const server = tls
    ? createSecureServer({ cert: tls.certificate, key: tls.privateKey }, listener)
    : createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const url = `${tls ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}${target.url ?? ''}`;
  return { requests, url, transport: openForTest(open, { ...target, url }) };
}

export const SIGN_IN_PAGE = '\n<!DOCTYPE html>\n<html><body><form>Sign in</form></body></html>';

export function linesOf({ body }: Received) {
  return body
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}
