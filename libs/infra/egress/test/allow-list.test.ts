import { BlockList } from 'node:net';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseAddress } from '../src/addresses.ts';
import { parseAllowRule } from '../src/index.ts';

const RUNS = { seed: 7420, numRuns: 500 };
// Few values, so that a range often holds the address.
const octet = fc.constantFrom(0, 1, 127, 128, 255);
const ipv4 = fc.tuple(octet, octet, octet).map((rest) => `10.${rest.join('.')}`);
const group = fc.constantFrom('0', '1', '8000', 'FFFF');
const ipv6 = fc.tuple(group, group, group).map(([a, b, c]) => `fd00:${a}:${b}::${c}`);
const port = fc.constantFrom(1, 443, 65_535);
const allows = (entry, address, asked = 443, hostname = 'host') =>
  parseAllowRule(entry)(hostname, parseAddress(address), asked);

describe('an entry of the allow list', () => {
  it.each([
    ['ipv4', ipv4, 32],
    ['ipv6', ipv6, 128],
  ])("holds the %s addresses that Node's own list would, on its port", (family, addresses, bits) => {
    fc.assert(
      fc.property(addresses, fc.nat(bits), fc.option(port), addresses, port, (base, prefix, only, address, asked) => {
        const oracle = new BlockList();
        oracle.addSubnet(base, prefix, family);
        const range = prefix === bits ? base : `${base}/${prefix}`;
        const entry = only === null ? range : `${family === 'ipv6' ? `[${range}]` : range}:${only}`;
        return allows(entry, address, asked) === (oracle.check(address, family) && (only ?? asked) === asked);
      }),
      RUNS,
    );
  });

  it('names an IPv4 address in either spelling', () => {
    const dress = fc.constantFrom('', '::ffff:');
    fc.assert(
      fc.property(dress, ipv4, dress, ipv4, (ofEntry, entry, ofAddress, other) => {
        expect(allows(ofEntry + entry, ofAddress + entry)).toBe(true);
        expect(allows(ofEntry + entry, ofAddress + other)).toBe(entry === other);
      }),
      RUNS,
    );
  });

  it('matches a name, or a suffix, by whole labels', () => {
    const labels = fc.array(fc.constantFrom('a', 'aa', 'a-a'), { minLength: 1, maxLength: 3 });
    fc.assert(
      fc.property(labels, labels, (rule, host) => {
        const reaches = (entry) => allows(entry.toUpperCase(), '10.0.0.1', 443, host.join('.'));
        const endsAlike = host.slice(-rule.length).join() === rule.join();
        expect(reaches(rule.join('.'))).toBe(endsAlike && host.length === rule.length);
        expect(reaches(`*.${rule.join('.')}`)).toBe(endsAlike && host.length > rule.length);
      }),
      RUNS,
    );
  });

  it.each([
    ['a port that does not exist', fc.integer({ min: 65_536, max: 99_999 }).map((number) => `mcp.corp:${number}`)],
    ['an octet over 255', fc.integer({ min: 256, max: 999 }).map((number) => `10.0.0.${number}`)],
    ['an octet that would be read as octal', fc.integer({ min: 10, max: 17 }).map((number) => `0${number}.0.0.0/8`)],
    ['an address with octets left out', fc.tuple(octet, fc.nat(32)).map(([last, bits]) => `10.${last}/${bits}`)],
  ])('is refused for %s', (_, entries) => {
    fc.assert(
      fc.property(entries, (entry) => {
        expect(() => parseAllowRule(entry)).toThrow(RangeError);
      }),
      { ...RUNS, numRuns: 50 },
    );
  });
});
