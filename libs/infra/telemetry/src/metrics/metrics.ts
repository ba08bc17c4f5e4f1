import { family } from './exposition.ts';
import { Counter, Histogram } from './instruments.ts';

const VERDICTS = ['ok', 'error', 'withheld', 'unknown', 'refused'] as const;

/** A record's outcome, or that it was refused. */
export type Verdict = (typeof VERDICTS)[number];

const BOUNDS_MS = [0.5, 1, 2.5, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000];

/** What this process has done since it started. Anyone may read it, so no label names anything of a tenant's. */
export class Metrics {
  readonly responses = new Counter<number>('status', [200, 500, 503]);
  readonly addedLatency = new Histogram(BOUNDS_MS);
  readonly serverLatency = new Histogram(BOUNDS_MS);
  private readonly calls = new Map([['tool.call', new Counter('verdict', VERDICTS)]]);
  private readonly codes = new Counter<string>('code', ['audit.unavailable']);

  countCall(kind: string, verdict: Verdict, code: string | null | undefined): void {
    let verdicts = this.calls.get(kind);
    if (!verdicts) this.calls.set(kind, (verdicts = new Counter('verdict', VERDICTS)));
    verdicts.add(verdict);
    if (code) this.codes.add(code);
  }

  render(): string {
    const { responses, codes, addedLatency, serverLatency } = this;
    const calls = [...this.calls].flatMap(([kind, verdicts]) => verdicts.samples({ kind }));
    return [
      family('sluice_calls_total', 'counter', 'Admissions that have ended, by kind and verdict.', calls),
      family('sluice_call_codes_total', 'counter', 'Admissions that ended with a code.', codes.samples()),
      family(
        'sluice_added_latency_seconds',
        'histogram',
        "A forwarded request's time, less its server's.",
        addedLatency.samples(),
      ),
      family('sluice_server_latency_seconds', 'histogram', 'The time that servers took.', serverLatency.samples()),
      family('sluice_http_responses_total', 'counter', 'HTTP responses, other than to probes.', responses.samples()),
    ].join('');
  }
}
