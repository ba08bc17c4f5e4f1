import { timingSafeEqual } from 'node:crypto';
import { Agent, type IncomingHttpHeaders, type IncomingMessage, request, type ServerResponse } from 'node:http';
import { LIMITS } from '@sluice/contracts';
import { REQUEST_ID_HEADER } from '@sluice/telemetry';

/** A port on loopback needs no folder that can be written or must be cleaned, and the secret keeps everyone else out. */
export const HOP_HOST = '127.0.0.1';
/** The hop's own headers come on top of the client's. */
export const HOP_HEADER_BYTES = LIMITS.requestHeaderBytes + 4096;

const SECRET_HEADER = 'sluice-hop-secret';
const SOURCE_HEADER = 'sluice-hop-source';

export interface HopAddress {
  readonly port: number;
  readonly secret: string;
}

export interface Forwarding {
  readonly requestId: string;
  readonly sourceIp: string | undefined;
  /** The part of the body that has been read already. */
  readonly head?: readonly Buffer[];
  /** A client that reads nothing for this long is cut off. */
  readonly stalledReaderMs?: number;
}

/** Streams requests from the thread that listens to an HTTP server on another, and their answers back. */
export class Hop {
  private readonly agent = new Agent({ keepAlive: true, noDelay: true });

  constructor(private readonly address: HopAddress) {}

  /** Resolves once the response has closed. Rejects only while nothing has been answered. */
  forward(incoming: IncomingMessage, response: ServerResponse, forwarding: Forwarding): Promise<void> {
    return new Promise((resolve, reject) => {
      if (response.destroyed) return resolve();
      const outgoing = request({
        agent: this.agent,
        host: HOP_HOST,
        port: this.address.port,
        method: incoming.method,
        path: incoming.url,
        headers: this.headersOf(incoming.headers, forwarding),
        maxHeaderSize: 4 * HOP_HEADER_BYTES,
      });
      outgoing.on('response', (answer) => passBack(answer, response, forwarding.stalledReaderMs));
      outgoing.on('error', (error) => response.headersSent || reject(error));
      response.on('close', () => {
        if (!response.writableFinished || !outgoing.writableFinished) outgoing.destroy();
        // The rest of a refused body is discarded, so that a client still sending gets to read the answer.
        incoming.unpipe(outgoing).resume();
        resolve();
      });

      // A sender is refused before its body is read, and so need not have sent any.
      if (incoming.headers['content-length'] ?? incoming.headers['transfer-encoding']) outgoing.flushHeaders();
      for (const chunk of forwarding.head ?? []) outgoing.write(chunk);
      incoming.pipe(outgoing);
    });
  }

  private headersOf(given: IncomingHttpHeaders, { requestId, sourceIp = '' }: Forwarding): IncomingHttpHeaders {
    const own = { [SECRET_HEADER]: this.address.secret, [SOURCE_HEADER]: sourceIp, [REQUEST_ID_HEADER]: requestId };
    const { connection: _connection, expect: _expect, ...kept } = given;
    // Ours stand first, since Node drops the headers past a number, and they replace any that the client wrote.
    return { ...own, ...kept, ...own };
  }
}

/** The client's address, or undefined if the request did not come through the hop. */
export function sourceOfHop(headers: IncomingHttpHeaders, secret: string): string | undefined {
  const [shown, expected] = [Buffer.from(String(headers[SECRET_HEADER])), Buffer.from(secret)];
  return shown.length === expected.length && timingSafeEqual(shown, expected)
    ? String(headers[SOURCE_HEADER])
    : undefined;
}

function passBack(answer: IncomingMessage, response: ServerResponse, stalledMs: number | undefined): void {
  const { connection, 'transfer-encoding': chunked, ...headers } = answer.headers;
  response.writeHead(answer.statusCode!, connection === 'close' ? { ...headers, connection } : headers);
  if (chunked) response.flushHeaders();
  answer.on('error', () => response.destroy()).pipe(response);
  if (stalledMs === undefined) return;

  let deadline: NodeJS.Timeout | undefined;
  answer.on('pause', () => response.writableNeedDrain && (deadline = setTimeout(() => response.destroy(), stalledMs)));
  for (const event of ['drain', 'close']) response.on(event, () => clearTimeout(deadline));
}
