import type { IncomingMessage } from 'node:http';
import { LIMITS } from '@sluice/contracts';
import { decryptTicket, type Ticket, TICKET_HEADER } from '@sluice/mcp-client';
import { readMessage, type RpcRequest, tryParseJson } from '@sluice/protocol';
import type { SecretKey } from '@sluice/secrets';
import { SpentTickets } from './spent-tickets.ts';

/** The gateway adds its envelope and pinned arguments to a request that may already be at the limit. */
const BODY_BYTES = LIMITS.mcpRequestBytes + 1024 * 1024;

export interface TicketedRequest {
  readonly ticket: Ticket;
  readonly request: RpcRequest;
}

/** A refusal is never 401 or 403, which the caller would take for the server's verdict on its credentials. */
export interface Refusal {
  readonly status: 400 | 413;
  readonly message: string;
}

const NO_TICKET: Refusal = {
  status: 400,
  message: 'The bridge got no valid ticket. Check that all parts of Sluice have the same bridge key and the same time.',
};

/** The bridge's one door: nothing is parsed or started for a request without a fresh ticket. */
export class RequestReader {
  private readonly spent = new SpentTickets();

  constructor(private readonly key: SecretKey) {}

  async read(incoming: IncomingMessage): Promise<TicketedRequest | Refusal> {
    const ciphertext = incoming.headers[TICKET_HEADER];
    if (typeof ciphertext !== 'string') return NO_TICKET;
    const body = await readBody(incoming);
    if (body === undefined) return { status: 413, message: `The request is over ${BODY_BYTES / 2 ** 20} MB.` };

    const ticket = decryptTicket(this.key, ciphertext, body);
    if (!ticket || !this.spent.spend(ciphertext)) return NO_TICKET;
    const request = readMessage(tryParseJson(body));
    if (request?.kind === 'request') return { ticket, request };
    return { status: 400, message: `The bridge takes one JSON-RPC request, at most ${LIMITS.jsonDepth} levels deep.` };
  }
}

// The rest of a long body is discarded and not cut off, so that its sender can read the refusal.
async function readBody(incoming: AsyncIterable<Buffer>): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of incoming) if ((bytes += chunk.length) <= BODY_BYTES) chunks.push(chunk);
  return bytes <= BODY_BYTES ? Buffer.concat(chunks).toString() : undefined;
}
