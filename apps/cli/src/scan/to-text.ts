import { visible } from '@sluice/definition-scan';
import { type Report, titleOf } from './report.ts';

export function toText({ results, warnings, scanned, flagged }: Report): string {
  const lines = [
    ...results.flatMap((result) => [
      `${result.flagged ? 'FLAGGED ' : ''}${titleOf(result)}`,
      ...result.findings.flatMap(({ severity, rule, path, excerpt }) => [
        `  ${severity} ${rule} ${path}`,
        `    ${excerpt}`,
      ]),
      '',
    ]),
    ...warnings.map((warning) => `Warning: ${warning}`),
    `${scanned} scanned, ${flagged} flagged.${flagged === 0 ? ' A clean scan is no proof that a server is safe.' : ''}`,
  ];
  // A server's words must not drive the terminal.
  return lines.map(visible).join('\n');
}
