import { hash } from 'node:crypto';
import type { EgressPolicy } from '@sluice/egress';
import { compareText, MODERN_VERSION } from '@sluice/protocol';
import type { SecretKey } from '@sluice/secrets';
import { Agent } from 'undici';
import { encryptTicket, type Ticket } from './bridge/ticket.ts';
import { credentialsWith } from './drivers/credentials.ts';
import { driverOf } from './drivers/drivers.ts';
import type { Route } from './exchanges/route.ts';

/** The installation's bridges, as the gateway and the worker see them. */
export class Bridges {
  // These requests bypass the egress guard, which exists to keep everything else away from the bridge.
  private readonly dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });

  constructor(
    private readonly urls: readonly string[],
    private readonly key: SecretKey,
    private readonly egress: EgressPolicy,
  ) {}

  routeTo(ticket: Omit<Ticket, 'egress'>): Route {
    return {
      dispatcher: this.dispatcher,
      url: new URL('/mcp', this.bridgeOf(ticket.serverId)),
      headers: {},
      protocolVersion: MODERN_VERSION,
      credentials: credentialsWith(driverOf(ticket.target), ticket.target, ticket.headers),
      ticket: (body) => encryptTicket(this.key, { ...ticket, egress: this.egress }, body),
    };
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }

  // Rendezvous hashing: every replica picks the same bridge, and adding one moves only its share of the servers.
  private bridgeOf(serverId: string): string {
    const rank = (url: string) => hash('sha256', `${url} ${serverId}`);
    return this.urls.reduce((best, url) => (compareText(rank(url), rank(best)) > 0 ? url : best));
  }
}
