import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { Name } from '@sluice/contracts';
import { z } from 'zod';
import { fileFault } from '../files/file-fault.ts';

const NAMED_TOKEN_LENGTH = 16;

/** The colon keeps an operator token's name apart from that of any principal. */
export const NamedToken = z.string().transform((entry, context) => {
  const [, name, secret = ''] = /^([^:]*):(.*)$/.exec(entry) ?? [];
  if (Name.safeParse(name).success && secret.length >= NAMED_TOKEN_LENGTH) return { name: `operator:${name}`, secret };
  context.addIssue(
    `Give NAME:TOKEN, with a name in lower case and at least ${NAMED_TOKEN_LENGTH} characters of token.`,
  );
  return z.NEVER;
});

export const AddressOrRange = z.union(
  [z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()],
  'Give addresses or ranges, such as 10.0.0.0/8.',
);

/** Node only warns of a file that it can't load, and every server under that authority would then fail. */
export const AuthoritiesFile = z.string().superRefine((path, context) => {
  try {
    // oxlint-disable-next-line no-new -- Parsing is the check.
    new X509Certificate(readFileSync(path, 'utf8'));
  } catch (error) {
    const isUnread = error instanceof Error && 'errno' in error;
    context.addIssue(isUnread ? fileFault(error, path) : `${path} is not a file of certificates in PEM.`);
  }
});
