import { essentialsOf, readClientConfig } from '@sluice/config-import';
import type { ImportReport } from '@sluice/contracts';
import { print } from '../files/print.ts';
import { readWholeText } from '../files/read-text.ts';
import { ask } from '../process/ask.ts';
import type { RemoteFlags } from '../remote/flags.ts';
import { Remote } from '../remote/remote.ts';
import { describeReport, exitCodeOf, printable } from './describe-report.ts';

export interface ImportFlags extends RemoteFlags {
  readonly dryRun?: boolean;
  readonly set?: readonly string[];
  readonly yes?: boolean;
}

export async function importFile(path: string, flags: ImportFlags): Promise<void> {
  const values = new Map(flags.set?.map(readAssignment));
  const whole = await readWholeText(path);
  // A file that holds no servers is refused here, and never leaves this machine.
  readClientConfig(whole);
  const file = essentialsOf(whole);
  const remote = await Remote.of(flags);
  const send = async (dryRun: boolean) => {
    const body = JSON.stringify({ file, values: Object.fromEntries(values) });
    return JSON.parse(await remote.send('POST', `imports?dryRun=${dryRun}`, body)) as ImportReport;
  };

  if (process.stdin.isTTY && path !== '-' && !flags.dryRun && !flags.yes && !flags.json) {
    const preview = await send(true);
    await print(describeReport(preview));
    for (const { name, description, servers } of preview.placeholders) {
      const question = `${name}${description ? ` (${description})` : ''}, for ${servers.join(', ')}; empty to skip: `;
      values.set(name, await ask(printable(question), { hidden: true }));
    }
    const hasWork = preview.servers.some(({ status }) => status === 'new' || status === 'incomplete');
    if (!hasWork) return void (process.exitCode = exitCodeOf(preview));
    if (!/^y/i.test(await ask(`Import into ${remote.tenant}? [y/N] `))) throw new Error('Nothing was imported.');
  }

  const report = await send(Boolean(flags.dryRun));
  await print(flags.json ? JSON.stringify(report) : describeReport(report));
  process.exitCode = exitCodeOf(report);
}

function readAssignment(assignment: string): [string, string] {
  const at = assignment.indexOf('=');
  if (at > 0) return [assignment.slice(0, at), assignment.slice(at + 1)];
  const value = process.env[assignment];
  // The error doesn't quote the argument, which may be a secret value without its name.
  if (!value) throw new Error('--set takes NAME=value, or the name of a variable that is set.');
  return [assignment, value];
}
