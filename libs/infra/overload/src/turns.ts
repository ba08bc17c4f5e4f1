import { RoundRobin } from './round-robin.ts';

// Shares this thread's event loop between tenants. A call goes round the loop about eight times, and waits each time for
// whatever else runs. So work that is longer than a plain call's waits here, and each round runs only a little of it.

/** The time that one round of the loop gives to waiting work. */
const SLICE_MS = 4;
const TURNS_PER_ROUND = 16;

const waiting = new RoundRobin<() => void>();
let isScheduled = false;

/** Resolves when the tenant may run one piece of work, which lasts until it next waits for something. */
export function nextTurn(tenantId: string): Promise<void> {
  return new Promise((resolve) => {
    waiting.add(tenantId, resolve);
    if (!isScheduled) scheduleRound();
  });
}

/** Work that can pause: a generator that yields wherever it may. Pure code can be written so. */
export type Pausable<Result> = Generator<undefined, Result, undefined>;

/** Runs work in the tenant's turns. Work that ends within its first slice waits for none. */
export async function inSlices<Result>(tenantId: string, work: Pausable<Result>): Promise<Result> {
  for (let endMs = performance.now() + SLICE_MS; ;) {
    const step = work.next();
    if (step.done) return step.value;
    if (performance.now() < endMs) continue;
    await nextTurn(tenantId);
    endMs = performance.now() + SLICE_MS;
  }
}

// Node runs what a resolved promise leads to between two immediates, so each immediate sees the time of the turn before it.
function scheduleRound(): void {
  isScheduled = true;
  let beganMs: number | undefined;
  const giveTurn = () => {
    beganMs ??= performance.now();
    if (performance.now() - beganMs < SLICE_MS) waiting.take()?.();
  };
  for (let turn = 0; turn < TURNS_PER_ROUND; turn++) setImmediate(giveTurn);
  setImmediate(() => endRound(performance.now() - beganMs!));
}

/** After a piece that overran, the loop is left alone for long enough that a plain call gets all the way through. */
function endRound(tookMs: number): void {
  const goOn = () => (waiting.isEmpty ? (isScheduled = false) : scheduleRound());
  if (tookMs > 3 * SLICE_MS) setTimeout(goOn, Math.min(tookMs / 2, 25));
  else goOn();
}
