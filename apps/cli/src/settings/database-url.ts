import { readFileSync } from 'node:fs';
import type { z } from 'zod';
import { fileFault } from '../files/file-fault.ts';

const FILES = ['sslrootcert', 'sslcert', 'sslkey'];
const MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full', 'no-verify'];

/** Rewrites the TLS settings of a URL that was written for `psql`, so that the driver reads them as the manual says. */
export function settleTls(url: string, context: z.RefinementCtx): string {
  const [, start, query] = /^([^?]*)\?(.*)$/s.exec(url) ?? [];
  if (query === undefined) return url;
  const given = new URLSearchParams(query);
  const mode = given.get('sslmode');
  if (mode && !MODES.includes(mode)) context.addIssue('Give sslmode=verify-full, no-verify or disable.');

  // To libpq, this word means the public authorities. The driver would look for a file of that name.
  const usesPublic = given.get('sslrootcert') === 'system';
  if (usesPublic) given.delete('sslrootcert');
  for (const name of FILES) {
    const path = given.get(name);
    try {
      if (path) readFileSync(path);
    } catch (error) {
      context.addIssue(`${name}: ${fileFault(error, path!)}`);
    }
  }

  // The driver verifies in full under these modes, but warns at each start that its next version will check nothing.
  const verifies = usesPublic || (/^(prefer|require|verify-ca)$/.test(mode ?? '') && !given.has('uselibpqcompat'));
  if (!verifies) return url;
  const kept = query.split('&').filter((pair) => !/^(sslmode=|sslrootcert=system$)/.test(pair));
  return `${start}?${[...kept, 'sslmode=verify-full'].join('&')}`;
}
