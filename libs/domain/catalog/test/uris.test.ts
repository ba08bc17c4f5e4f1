import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { climbs, parsePrefixedUri, prefixedUri } from '../src/index.ts';

const RUNS = { seed: 7420, numRuns: 1000 };
const made = (...pieces) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 8 });
const name = fc.stringMatching(/^[a-z0-9][a-z0-9-]{0,5}$/);

describe("a resource's URI", () => {
  it('leads back to its own server, account and URI, whatever that holds', () => {
    const uri = made('ui://', 'sluice://', 'file://', 'other', '@', '/', '\n', '{x}', '%2F', '😀');
    const ref = fc.record({ server: name, connection: fc.option(name, { nil: undefined }), uri });
    fc.assert(
      fc.property(ref, fc.boolean(), (given, keepUi) => {
        expect(parsePrefixedUri(prefixedUri(given, keepUi), keepUi)).toEqual(given);
      }),
      RUNS,
    );
  });

  it('is known to climb whenever a URL parser would leave its folder, before or after decoding it', () => {
    fc.assert(
      fc.property(made('.', '.', '%2e', '%2E', '%252e', '/', '\\', '%2f', '\t', '\n', '%09', 'a'), (rest) => {
        const uri = `file:///srv/docs/${rest}`;
        const leaves = [uri, decodeURIComponent(uri)].some((form) => !new URL(form).pathname.startsWith('/srv/docs/'));
        return climbs(uri) || !leaves;
      }),
      { ...RUNS, numRuns: 5000 },
    );
  });
});
