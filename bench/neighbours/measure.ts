import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer } from '../programs/noisy-client.ts';
import { Watchdog } from './memory.ts';
import type { NoisyTenant } from './noisy-tenant.ts';
import type { Experience, QuietTenant } from './quiet-tenant.ts';
import type { Row } from './rows.ts';

const ALONE_MS = 1000;
/** Some work comes after its answer, such as sealing and collecting garbage. */
const AFTERMATH_MS = 500;

export interface Measurement {
  readonly aloneMs: number;
  readonly beside: Experience;
  readonly peakMb: number;
  readonly wasKilled: boolean;
  readonly noise: readonly Answer[];
  readonly noiseMs: number;
  /** Calls of either tenant that were answered, and sealed as `unknown`. */
  readonly unknown: number;
}

export async function measure(row: Row, quiet: QuietTenant, noisy: NoisyTenant): Promise<Measurement> {
  const watchdog = new Watchdog(noisy.stack.sluice);
  try {
    const server = row.bridged ? 'stdio' : 'http';
    const makeNoise = await row.prepare(noisy);
    await quiet.call(server);
    const alone = await quiet.during(server, sleep(ALONE_MS));

    const beganMs = performance.now();
    const made = makeNoise()
      .catch((error: Error): Answer[] => [{ outcome: error.message }])
      .then((noise) => ({ noise, noiseMs: performance.now() - beganMs }));
    const ended = made.then(() => sleep(AFTERMATH_MS));
    const beside = await quiet.during(server, ended, () => watchdog.hasKilled);
    const { noise, noiseMs } = await made;

    const { peakMb, hasKilled: wasKilled } = watchdog;
    const unknown = beside.unknown + (wasKilled ? 0 : await servedButUnknown(noisy, noise));
    return { aloneMs: alone.slowestMs, beside, peakMb, wasKilled, noise, noiseMs, unknown };
  } finally {
    watchdog.stop();
  }
}

export function wasServed({ outcome }: Answer): boolean {
  return outcome.startsWith('ok');
}

async function servedButUnknown({ tenant }: NoisyTenant, noise: readonly Answer[]): Promise<number> {
  const served = new Set(noise.filter(wasServed).map(({ admission }) => admission));
  return (await tenant.records('outcome=unknown')).filter(({ id }) => served.has(id)).length;
}
