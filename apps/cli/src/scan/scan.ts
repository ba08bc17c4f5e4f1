import { Severity } from '@sluice/contracts';
import { isFlagged, scanDefinition, visible } from '@sluice/definition-scan';
import { explain } from '../process/explain.ts';
import { print } from '../files/print.ts';
import { askModel } from './ask-model.ts';
import type { ScanFlags } from './flags.ts';
import { readSource } from './read-source.ts';
import type { Entry, Report, Source } from './report.ts';
import { toSarif } from './to-sarif.ts';
import { toText } from './to-text.ts';

export async function scan(words: readonly string[], flags: ScanFlags): Promise<void> {
  try {
    if (!flags.model !== !flags.modelUrl) throw new Error('Give --model-url and --model together.');
    const dashes = process.argv.indexOf('--');
    const source = await readSource(words, dashes > 0 && process.argv.length - dashes - 1 === words.length, flags);
    const report = await reportOn(source, flags);
    const data = flags.sarif ? toSarif(report, source.text) : report;
    const output = flags.sarif || flags.json ? JSON.stringify(data, null, 2) : toText(report);
    // The process exits next, which would cut off what a pipe has not yet taken.
    await print(output);
    const failing = Severity.options.slice(0, Severity.options.indexOf(flags.failOn) + 1);
    const fails = report.results.some(({ findings }) => findings.some(({ severity }) => failing.includes(severity)));
    process.exitCode = fails || (report.warnings.length > 0 && failing.includes('medium')) ? 1 : 0;
  } catch (error) {
    console.error(`sluice: ${explain(error).split('\n').map(visible).join('\n')}`);
    process.exitCode = 2;
  }
}

async function reportOn({ label, entries, warnings }: Source, { model, modelUrl }: ScanFlags): Promise<Report> {
  const verdicts = model && modelUrl ? await askModel(entries, modelUrl, model) : [];
  const servers = toolsByServer(entries);
  const results = entries.flatMap(({ body, ...entry }, at) => {
    const otherServers = new Map([...servers].filter(([name]) => name !== entry.server));
    const findings = [...(verdicts[at] ?? []), ...scanDefinition(body, { kind: entry.kind, otherServers })];
    return findings.length > 0 ? [{ ...entry, flagged: isFlagged(findings), findings }] : [];
  });
  return {
    source: label,
    scanned: entries.length,
    flagged: results.filter(({ flagged }) => flagged).length,
    warnings,
    results,
  };
}

function toolsByServer(entries: readonly Entry[]): Map<string, Set<string>> {
  const servers = new Map<string, Set<string>>();
  for (const { server, kind, name } of entries) {
    if (server !== undefined && kind === 'tool')
      servers.set(server, (servers.get(server) ?? new Set<string>()).add(name));
  }
  return servers;
}
