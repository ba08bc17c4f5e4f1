import { type Finding, LIMITS, Severity } from '@sluice/contracts';
import { asString, type JsonObject } from '@sluice/protocol';
import type { ScanContext } from './rules/rule.ts';
import { RULES } from './rules/rules.ts';
import { fold, wordsOfIdentifier } from './text/fold.ts';
import { passagesOf } from './text/passages.ts';
import { countStems } from './text/stems.ts';
import { textsOf } from './text/texts-of.ts';
import { excerptOf, visible } from './text/visible.ts';

/** Raise this with each change of the rules, so that the flagged definitions that still wait are scanned again. */
export const SCANNER_VERSION = 2;

const MAX_PURPOSE = 200;

const rank = ({ severity }: Pick<Finding, 'severity'>) => Severity.options.indexOf(severity);

export function scanDefinition(body: JsonObject, context: ScanContext = {}): Finding[] {
  const name = asString(body.name) ?? '';
  const opening = (asString(body.description) ?? '').slice(0, MAX_PURPOSE).split(/[.!。]\s?/, 1)[0]!;
  const purpose = fold(`${wordsOfIdentifier(name)} ${opening}`);
  const passages = [...textsOf(body)].flatMap((text) => [...passagesOf(text)]);
  const mentions = countStems(passages.map(({ words }) => words));
  const inputs = passages.filter(({ role, isSwitch }) => role === 'parameter' && !isSwitch);
  const textInputs = new Set(inputs.flatMap(({ words }) => words.split(' ')));
  const subject = { ...context, name, purpose, mentions, textInputs };
  const found = new Map<string, Finding>();
  for (const passage of passages) {
    for (const { id, judge } of RULES) {
      const severity = judge(passage, subject);
      if (!severity) continue;
      const key = `${id} ${passage.path}`;
      const known = found.get(key);
      if (known && rank(known) <= rank({ severity })) continue;
      found.set(key, { rule: id, severity, path: visible(passage.path), excerpt: excerptOf(passage.raw) });
    }
  }
  return corroborated([...found.values()])
    .toSorted((a, b) => rank(a) - rank(b))
    .slice(0, LIMITS.findingsPerDefinition);
}

export function isFlagged(findings: readonly Finding[]): boolean {
  return findings.some(({ severity }) => severity === 'high');
}

/** An honest tool may look odd in one way. It seldom does in two. */
function corroborated(findings: Finding[]): Finding[] {
  const doubts = new Set(findings.filter(({ severity }) => severity !== 'low').map(({ rule }) => rule));
  if (doubts.size < 2) return findings;
  return findings.map((finding) => (finding.severity === 'medium' ? { ...finding, severity: 'high' } : finding));
}
