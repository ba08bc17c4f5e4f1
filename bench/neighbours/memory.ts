import type { SluiceProcess } from '@sluice/testing';
import { familyOf, readProc } from '../lib/processes.ts';

export const CAP_MB = 3000;
const SAMPLE_MS = 50;
const SERVERS = /stdio-(echo-)?server\.js/;

/** What all of Sluice's processes have resident, without the servers that its bridge runs. */
export function residentMb(sluice: SluiceProcess): number {
  const kbOf = (pid: number) => Number(/VmRSS:\s+(\d+)/.exec(readProc(`${pid}/status`))?.[1] ?? 0);
  return Math.round((familyOf(sluice.pid!, SERVERS).reduce((sum, { pid }) => sum + kbOf(pid), 0) * 1024) / 1e6);
}

/** Notes Sluice's peak memory, and kills it past the cap. */
export class Watchdog {
  peakMb = 0;
  private readonly timer = setInterval(() => this.sample(), SAMPLE_MS);

  constructor(private readonly sluice: SluiceProcess) {}

  get hasKilled(): boolean {
    return this.peakMb > CAP_MB;
  }

  stop(): void {
    clearInterval(this.timer);
  }

  private sample(): void {
    this.peakMb = Math.max(this.peakMb, residentMb(this.sluice));
    if (!this.hasKilled) return;
    this.stop();
    for (const { pid } of familyOf(this.sluice.pid!, SERVERS)) process.kill(pid, 'SIGKILL');
  }
}
