import { hash } from 'node:crypto';
import { LIMITS } from '@sluice/contracts';
import type { EgressPolicy } from '@sluice/egress';
import type { SecretKey } from '@sluice/secrets';
import type { Target } from '../model/target.ts';

export const TICKET_HEADER = 'sluice-ticket';

/** All that the bridge knows about a request. It has no database, so each request brings its own. */
export interface Ticket {
  readonly tenantId: string;
  readonly serverId: string;
  /** Rises when the target changes, which retires the processes and sessions of the old one. */
  readonly revision: number;
  /** A target's headers may change within a revision, as an OAuth token does. A session goes on with the newest. */
  readonly target: Target;
  /** Headers for this request alone, on top of the target's. A command gets none. */
  readonly headers?: Readonly<Record<string, string>>;
  /** Whose process or session to use: a principal's id, or `shared`. Null is the worker, which borrows anyone's. */
  readonly holder: string | null;
  /** The worker lists a shareable server as its one shared process or session has it. */
  readonly shareable?: boolean;
  /** The server is one person's account, so nobody else will need a process of it. */
  readonly personal?: boolean;
  readonly egress: EgressPolicy;
}

/** A ticket is encrypted, since it holds secrets, and bound to one body for a short time. */
export function encryptTicket(key: SecretKey, ticket: Ticket, body: string, nowMs = Date.now()): string {
  const content = JSON.stringify({ ticket, expiresMs: nowMs + LIMITS.bridgeTicketMs });
  return key.encrypt(content, hash('sha256', body)).toString('base64url');
}

export function decryptTicket(
  key: SecretKey,
  ciphertext: string,
  body: string,
  nowMs = Date.now(),
): Ticket | undefined {
  const content = key.tryDecrypt(Buffer.from(ciphertext, 'base64url'), hash('sha256', body));
  if (!content) return undefined;
  const { ticket, expiresMs } = JSON.parse(content.toString()) as { ticket: Ticket; expiresMs: number };
  return nowMs < expiresMs ? ticket : undefined;
}
