import { LIMITS } from '@sluice/contracts';
import { SecretKey } from '@sluice/secrets';
import { describe, expect, it } from 'vitest';
import { Bridges, decryptTicket, encryptTicket, type Ticket } from '../src/index.ts';

const key = SecretKey.generate();
const ticket: Ticket = {
  tenantId: 'acme',
  serverId: 'one',
  revision: 1,
  holder: null,
  target: { kind: 'command', command: 'server', args: [], env: { TOKEN: 'hunter2' } },
  egress: { allow: [], services: [] },
};

describe('a ticket', () => {
  it('hides its target, and opens only for its body and while it is fresh', () => {
    const ciphertext = encryptTicket(key, ticket, 'body', 0);
    expect(Buffer.from(ciphertext, 'base64url').includes('hunter2')).toBe(false);
    expect(decryptTicket(key, ciphertext, 'body', LIMITS.bridgeTicketMs - 1)).toEqual(ticket);
    expect(decryptTicket(key, ciphertext, 'body', LIMITS.bridgeTicketMs)).toBeUndefined();
    expect(decryptTicket(key, ciphertext, 'other body', 0)).toBeUndefined();
  });

  it('goes to the same bridge as before when one is added, or else to the new one', () => {
    const hostsAmong = (...urls: [string, ...string[]]) => {
      const bridges = new Bridges(urls, key, ticket.egress);
      return Array.from({ length: 60 }, (_, n) => bridges.routeTo({ ...ticket, serverId: `server ${n}` }).url.host);
    };
    const before = hostsAmong('http://a', 'http://b');
    const after = hostsAmong('http://c', 'http://b', 'http://a');
    expect(new Set(after.filter((host, n) => host !== before[n]))).toEqual(new Set(['c']));
  });
});
