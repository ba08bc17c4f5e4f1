import { readdir, readFile } from 'node:fs/promises';
import { runProgram } from './run-program.ts';

export interface RunningProcess {
  readonly pid: number;
  readonly command: string;
}

// Slim Linux images have no `ps`, and other systems have no /proc.
const HAS_PROC = process.platform === 'linux';

/** An opaque mark of when a process began; undefined once it has ended, even if nobody has reaped it. */
export async function startTimeOf(pid: number): Promise<string | undefined> {
  if (!HAS_PROC) {
    const line = await ps('-o', 'state=,lstart=', '-p', String(pid)).catch(() => '');
    return /^\s*[^Z\s]\S*\s+(.+)/.exec(line)?.[1];
  }
  const stat = await readProc(`${pid}/stat`);
  // The name in brackets may hold spaces, so fields are counted from its end. See proc_pid_stat(5).
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state, ticksSinceBoot] = [fields[0], fields[19]];
  if (ticksSinceBoot === undefined || state === 'Z') return undefined;
  return `${await readProc('sys/kernel/random/boot_id')}${ticksSinceBoot}`;
}

export async function listProcesses(): Promise<RunningProcess[]> {
  if (!HAS_PROC) {
    const rows = (await ps('-axww', '-o', 'pid=,args=')).matchAll(/^\s*(\d+) (.*)$/gm);
    return Array.from(rows, ([, pid, command = '']) => ({ pid: Number(pid), command }));
  }
  const processes: RunningProcess[] = [];
  for (const pid of (await readdir('/proc')).map(Number).filter(Number.isInteger)) {
    processes.push({ pid, command: (await readProc(`${pid}/cmdline`)).replaceAll('\0', ' ') });
  }
  return processes;
}

/** Empty for a process that has ended, which it may do at any moment. */
function readProc(path: string): Promise<string> {
  return readFile(`/proc/${path}`, 'utf8').catch(() => '');
}

function ps(...args: string[]): Promise<string> {
  return runProgram('/bin/ps', args, { env: { LC_ALL: 'C', TZ: 'UTC' } });
}
