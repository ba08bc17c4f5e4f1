import { UpstreamFailure } from '../model/upstream-failure.ts';

/** How long a way may be silent before the next is tried beside it. */
const PATIENCE_MS = 3000;

export type Way<T> = (signal: AbortSignal) => Promise<T>;

/**
 * Tries the ways to greet a server, in order, and gives the first that works. Silence may mean the wrong way or a slow
 * server, so a silent way stays open while the next is tried. If none works, it rejects with what `verdict` makes of
 * their failures, which are in the order of the ways.
 */
export function firstWay<T>(
  ways: readonly Way<T>[],
  signal: AbortSignal,
  verdict: (failures: readonly UpstreamFailure[]) => UpstreamFailure,
): Promise<T> {
  const open = new AbortController();
  const giveUp = () => open.abort(signal.reason);
  const failures: UpstreamFailure[] = [];
  let [started, failed] = [0, 0];
  let timer: NodeJS.Timeout | undefined;

  if (signal.aborted) giveUp();
  signal.addEventListener('abort', giveUp);
  return new Promise<T>((resolve, reject) => {
    function startNext(): void {
      clearTimeout(timer);
      const at = started++;
      if (started < ways.length) timer = setTimeout(startNext, PATIENCE_MS);
      ways[at]!(open.signal).then(resolve, (error: Error) => {
        if (!(error instanceof UpstreamFailure) || open.signal.aborted || (at === 0 && neverArrived(error)))
          return reject(error);
        failures[at] = error;
        if (++failed === ways.length) return reject(verdict(failures));
        return at === started - 1 && started < ways.length ? startNext() : undefined;
      });
    }
    startNext();
  }).finally(() => {
    clearTimeout(timer);
    signal.removeEventListener('abort', giveUp);
    open.abort(new UpstreamFailure('cancelled', 'The search has ended.', false));
  });
}

// Every way goes to the same address, so none can connect if the first can't.
function neverArrived({ reason, mayHaveRun, status }: UpstreamFailure): boolean {
  return reason === 'unreachable' && !mayHaveRun && status === undefined;
}
