import { hash } from 'node:crypto';
import { relative, sep } from 'node:path';
import { PRODUCT } from '@sluice/contracts';
import { RULES } from '@sluice/definition-scan';
import { type Report, titleOf } from './report.ts';

const LEVELS = { high: 'error', medium: 'warning', low: 'note' } as const;
const ALL_RULES = [
  ...RULES,
  { id: 'model.verdict', summary: 'A model judged it to be poisoned.' },
  { id: 'server.warning', summary: "The server's version is not pinned, or a part of its list was not scanned." },
];

export function toSarif({ source, results, warnings }: Report, text?: string): object {
  const artifactLocation = {
    uri: relative('.', text ? source : source.replace(/\W+/g, '-'))
      .split(sep)
      .map(encodeURIComponent)
      .join('/'),
  };
  const lines = linesOfNames(text ?? '');
  const at = (startLine = 1) => ({ physicalLocation: { artifactLocation, region: { startLine } } });
  const found = results.flatMap((result) =>
    result.findings.map(({ rule, severity, path, excerpt }) => ({
      ruleId: rule,
      level: LEVELS[severity],
      message: { text: plain(`${titleOf(result)}, at ${path || '/'}: ${excerpt}`) },
      locations: [
        {
          ...at(lines.get(JSON.stringify(result.name))),
          logicalLocations: [{ fullyQualifiedName: titleOf(result) + path }],
        },
      ],
      partialFingerprints: { 'definition/v1': hash('sha256', `${titleOf(result)} ${rule} ${path}`) },
    })),
  );
  const warned = warnings.map((warning) => ({
    ruleId: 'server.warning',
    level: 'warning',
    message: { text: plain(warning) },
    locations: [at()],
  }));
  const rules = ALL_RULES.map(({ id, summary }) => ({ id, shortDescription: { text: summary } }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      { tool: { driver: { name: PRODUCT.name, version: PRODUCT.version, rules } }, results: [...found, ...warned] },
    ],
  };
}

/** In a message, brackets make a link and braces a placeholder. */
function plain(text: string): string {
  return text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&');
}

function linesOfNames(text: string): Map<string, number> {
  const lines = new Map<string, number>();
  for (const [at, line] of text.split('\n').entries()) {
    for (const [, name] of line.matchAll(/"name": ?("[^"]{1,200}")/g)) if (!lines.has(name!)) lines.set(name!, at + 1);
  }
  return lines;
}
