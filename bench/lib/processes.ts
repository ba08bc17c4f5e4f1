// Reads the benchmark's own processes from /proc, and so works only on Linux.
import { readdirSync, readFileSync } from 'node:fs';

export interface Process {
  readonly pid: number;
  readonly command: string;
}

/** A process may end at any moment, and then reads as empty. */
export function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

export function threadsOf(pid: number): string[] {
  try {
    return readdirSync(`/proc/${pid}/task`);
  } catch {
    return [];
  }
}

/** A process and its descendants, without any that `leaveOut` matches and what is below those. */
export function familyOf(pid: number, leaveOut?: RegExp): Process[] {
  const command = readProc(`${pid}/cmdline`).replaceAll('\0', ' ');
  if (!command || leaveOut?.test(command)) return [];
  const children = threadsOf(pid).flatMap((thread) => readProc(`${pid}/task/${thread}/children`).match(/\d+/g) ?? []);
  return [{ pid, command }, ...children.flatMap((child) => familyOf(Number(child), leaveOut))];
}
