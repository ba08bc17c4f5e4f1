import type { ImportedServer, ImportReport } from '@sluice/contracts';

const SIGNS = { new: '+', unchanged: '=', incomplete: '?', refused: '!' };

export function describeReport({ dryRun, servers, skipped, warnings, placeholders }: ImportReport): string {
  const count = (wanted: ImportedServer['status']) => servers.filter(({ status }) => status === wanted).length;
  const width = Math.max(0, ...[...servers, ...skipped].map(({ name }) => Math.min(name.length, 30)));
  const left = skipped.length + count('incomplete') + count('refused');
  return [
    ...servers.map(({ status, name, url, command, args = [] }) =>
      [SIGNS[status], name.padEnd(width), '', url ?? command, ...args].join(' '),
    ),
    ...skipped.map(({ name, reason }) => `- ${name.padEnd(width)}  ${reason}`),
    '',
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...placeholders.map(({ name, servers: users }) => `Needed by ${users.join(', ')}: --set ${name}=...`),
    `${count('new')} ${dryRun ? 'to import' : 'imported'}, ${count('unchanged')} already there, ${left} left out.`,
  ]
    .map(printable)
    .join('\n');
}

/** A server that the file itself disables or repeats is no failure. A dry run exits as the import would. */
export function exitCodeOf({ servers, skipped }: ImportReport): number {
  const taken = servers.filter(({ status }) => status === 'new' || status === 'unchanged');
  if (taken.length === 0) return 1;
  const missed = skipped.some(({ cause }) => cause !== 'disabled' && cause !== 'duplicate');
  return missed || taken.length < servers.length ? 2 : 0;
}

/** A file from a README is a stranger's text, and may hold a terminal's codes. */
export function printable(text: string): string {
  return text.replace(/\p{C}/gu, '?');
}
