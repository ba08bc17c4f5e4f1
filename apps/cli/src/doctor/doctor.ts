import { print } from '../files/print.ts';
import type { Check } from './check.ts';
import { checkLocal } from './check-local.ts';
import { checkRemote } from './check-remote.ts';
import type { DoctorFlags } from './commands.ts';

const LABELS = { ok: 'ok  ', warning: 'WARN', failure: 'FAIL' } as const;

export async function doctor(flags: DoctorFlags): Promise<void> {
  const checks: Check[] = [];
  for await (const check of flags.url ? checkRemote(flags.url, flags) : checkLocal(flags)) {
    checks.push(check);
    if (!flags.json) await print(toText(check));
  }
  const count = (status: Check['status']) => checks.filter((check) => check.status === status).length;
  const healthy = count('failure') === 0;
  await print(
    flags.json
      ? JSON.stringify({ ok: healthy, checks }, null, 2)
      : `\nPassed: ${count('ok')}. Warnings: ${count('warning')}. Failures: ${count('failure')}.`,
  );
  if (!healthy) process.exit(1);
}

function toText({ check, subject, status, detail, remedy }: Check): string {
  const lines = [`${LABELS[status]}  ${check.padEnd(13)}${subject ? `${subject}: ` : ''}${detail}`];
  if (remedy) lines.push(`${' '.repeat(19)}→ ${remedy}`);
  // A server words its own error, and must not get to steer the terminal.
  return lines.map((line) => line.replace(/\p{Cc}+\s*/gu, ' ')).join('\n');
}
