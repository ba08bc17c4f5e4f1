import { readdirSync, readFileSync } from 'node:fs';

/** Linux counts in hundredths of a second. */
const TICK_MICROSECONDS = 10_000;

const KINDS: [name: string, command: RegExp][] = [
  ['PostgreSQL', /^postgres: /],
  ['server', /echo-server\.js/],
  ['floor', /floor\.js/],
  ['Sluice', /sluice\.js\0serve/],
  ['load', /bench\.mjs/],
];

/** What each kind of process spends on one call, from /proc. */
export async function cpuDuring(run: () => Promise<{ calls: number }>): Promise<Record<string, number>> {
  const before = ticksByThread();
  const { calls } = await run();
  const spent: Record<string, number> = {};
  for (const [thread, { kind, ticks }] of ticksByThread())
    spent[kind] = (spent[kind] ?? 0) + ticks - (before.get(thread)?.ticks ?? 0);
  return Object.fromEntries(
    Object.entries(spent).map(([kind, ticks]) => [kind, Math.round((ticks * TICK_MICROSECONDS) / calls)]),
  );
}

function ticksByThread(): Map<string, { kind: string; ticks: number }> {
  const threads = new Map<string, { kind: string; ticks: number }>();
  const family = [String(process.pid)];
  for (const pid of family) {
    try {
      family.push(...(readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? []));
      const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8');
      const [kind] = KINDS.find(([, pattern]) => pattern.test(command)) ?? [];
      if (!kind) continue;
      for (const thread of readdirSync(`/proc/${pid}/task`)) {
        const fields = readFileSync(`/proc/${pid}/task/${thread}/stat`, 'utf8').split(') ')[1]!.split(' ');
        const sluicePart = thread === pid ? 'gateway' : 'worker and GC';
        threads.set(thread, {
          kind: kind === 'Sluice' ? sluicePart : kind,
          ticks: Number(fields[11]) + Number(fields[12]),
        });
      }
    } catch {
      // The process has ended meanwhile.
    }
  }
  return threads;
}
