import { type Candidate, showCandidate } from '@sluice/config-import';
import type { ImportReport, Placeholder, SkippedServer } from '@sluice/contracts';
import { unpinnedWarnings } from '@sluice/definition-scan';

export type Outcome =
  | { readonly status: 'new'; readonly warnings: readonly string[] }
  | { readonly status: 'unchanged' }
  | { readonly status: 'incomplete'; readonly reason: string; readonly missing: readonly string[] }
  | { readonly status: 'refused'; readonly reason: string }
  | { readonly status: 'conflict'; readonly reason: string }
  | { readonly status: 'invalid'; readonly reason: string };

export function toReport(
  outcomes: ReadonlyMap<Candidate, Outcome>,
  skipped: readonly SkippedServer[],
  dryRun: boolean,
): ImportReport {
  const placeholders = placeholdersOf(outcomes);
  const report: ImportReport = { dryRun, servers: [], skipped: [...skipped], warnings: [], placeholders };
  for (const [candidate, outcome] of outcomes) {
    const { name } = candidate;
    const list = (status: ImportReport['servers'][number]['status'], warnings: readonly string[]) => {
      const shown = showCandidate(candidate);
      const unpinned = status === 'new' && shown.command ? unpinnedWarnings(shown.command, shown.args ?? []) : [];
      report.servers.push({ ...shown, status });
      report.warnings.push(...[...warnings, ...unpinned].map((warning) => `${name}: ${warning}`));
    };
    if (outcome.status === 'unchanged') list('unchanged', []);
    else if (outcome.status === 'new') list('new', [...candidate.warnings, ...outcome.warnings]);
    // A preview shows what a value, or somebody else, could still bring in.
    else if (dryRun && outcome.status === 'incomplete') list('incomplete', candidate.warnings);
    else if (dryRun && outcome.status === 'refused') list('refused', [outcome.reason]);
    else report.skipped.push({ name, cause: outcome.status, reason: outcome.reason });
  }
  return report;
}

function placeholdersOf(outcomes: ReadonlyMap<Candidate, Outcome>): Placeholder[] {
  const placeholders = new Map<string, Placeholder>();
  for (const [{ name: server, inputs }, outcome] of outcomes) {
    for (const name of 'missing' in outcome ? outcome.missing : []) {
      const servers = [...(placeholders.get(name)?.servers ?? []), server];
      placeholders.set(name, { name, description: inputs.get(name)?.description, servers });
    }
  }
  return [...placeholders.values()];
}
