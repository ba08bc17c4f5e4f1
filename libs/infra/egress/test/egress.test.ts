import type { Socket } from 'node:net';
import { describe, expect, it } from 'vitest';
import { Egress, EgressDenied, type EgressPolicy, parseAllowRule, serviceDigest } from '../src/index.ts';

const PUBLIC = '93.184.216.34';
const PUBLIC_V6 = '2606:2800:220:1::1';

/** Nothing here touches the network: the resolver gives `answers`, and the connector only notes what it was asked. */
function stubbed(answers: string[], policy: Partial<EgressPolicy> = {}, down: string[] = []) {
  const dialled: { hostname: string; servername?: string | null }[] = [];
  const egress = new Egress(
    { allow: [], services: [], ...policy },
    {
      resolve: async () => [...answers],
      connect({ hostname, servername }, done) {
        dialled.push({ hostname, servername });
        if (down.includes(hostname)) done(new Error('Refused.'), null);
        else done(null, {} as Socket);
      },
    },
  );
  const connect = (url = 'https://mcp.example') => {
    const { hostname, protocol, port } = new URL(url);
    return egress.connect({ hostname, protocol, port });
  };
  return { egress, dialled, connect };
}

describe('the egress guard', () => {
  it.each([
    ['loopback', ['127.0.0.1', '127.8.9.10', '::1']],
    ['unspecified', ['0.0.0.0', '0.1.2.3', '::']],
    ['private', ['10.0.0.1', '172.16.0.1', '192.168.1.1', '100.64.0.1', 'fd00::1', 'fec0::1']],
    ['link-local', ['169.254.1.1', 'fe80::1', 'fe80::1%eth0']],
    ['multicast and broadcast', ['224.0.0.1', 'ff02::1', '255.255.255.255']],
    [
      'disguised',
      ['::ffff:10.0.0.1', '::ffff:7f00:1', '64:ff9b::a00:1', '64:ff9b:1::a00:1', '2002:a00:1::', '::a00:1'],
    ],
  ])('dials no %s address', async (_, addresses) => {
    const { connect, dialled } = stubbed(addresses);
    await connect().catch(() => {});
    expect(dialled).toEqual([]);
    await expect(connect()).rejects.toThrow(EgressDenied);
  });

  it.each(['http://2130706433', 'http://0x7f.1', 'http://[::ffff:127.0.0.1]'])(
    'judges the literal in %s',
    async (url) => {
      await expect(stubbed([PUBLIC]).connect(url)).rejects.toThrow(EgressDenied);
    },
  );

  it('dials the address that it judged, under the name that was asked for, and the next if that fails', async () => {
    const { connect, dialled } = stubbed(['10.0.0.1', PUBLIC_V6, PUBLIC], {}, [PUBLIC_V6]);
    await connect();
    expect(dialled).toEqual([PUBLIC_V6, PUBLIC].map((hostname) => ({ hostname, servername: 'mcp.example' })));
  });

  it('judges again at each connection, whatever the name meant when it was saved', async () => {
    const answers = [PUBLIC];
    const { egress, connect } = stubbed(answers);
    expect(await egress.objectionTo(new URL('https://mcp.example'))).toBeUndefined();
    answers[0] = '10.0.0.1';
    await expect(connect()).rejects.toThrow(EgressDenied);
    expect(await egress.objectionTo(new URL('https://mcp.example'))).toContain('SLUICE_EGRESS_ALLOW');
  });

  it('stands in front of its dispatcher', async () => {
    const { egress, dialled } = stubbed(['10.0.0.1']);
    const request = egress.dispatcher.request({ origin: 'http://mcp.example', path: '/', method: 'GET' });
    await expect(request).rejects.toThrow(EgressDenied);
    expect(dialled).toEqual([]);
  });

  it.each([
    ['10.0.0.0/8', 'https://mcp.example', true],
    ['10.0.0.0/24', 'https://mcp.example', false],
    ['10.1.2.3:443', 'https://mcp.example', true],
    ['10.1.2.3:443', 'http://mcp.example', false],
    ['MCP.example', 'https://mcp.example', true],
    ['*.corp.example', 'https://a.b.corp.example', true],
    ['*.corp.example', 'https://notcorp.example', false],
    ['[fd00::1]:8080', 'http://[fd00::1]:8080', true],
    ['fd00::/8', 'https://mcp.example', false],
  ])('with %s allowed, lets %s through: %s', async (rule, url, expected) => {
    const { connect, dialled } = stubbed(['10.1.2.3'], { allow: [rule] });
    await connect(url).catch(() => {});
    expect(dialled.length > 0).toBe(expected);
  });

  it('refuses Sluice’s own services under any local address, whatever is allowed', async () => {
    const policy = { allow: ['0.0.0.0/0', '::/0'], services: [serviceDigest('127.0.0.1', 5432)] };
    const { connect } = stubbed(['127.0.0.2', '::1', '0.0.0.0', '::ffff:127.0.0.1'], policy);
    await expect(connect('http://mcp.example:5432')).rejects.toThrow('own services');
    await connect('http://mcp.example:5433');
  });

  it.each(['', '*', 'http://mcp.example', '10.0.0.0/33', 'two words'])('takes "%s" for no rule', (entry) => {
    expect(() => parseAllowRule(entry)).toThrow(RangeError);
  });
});
