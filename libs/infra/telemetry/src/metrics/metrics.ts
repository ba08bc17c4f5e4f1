import { Counter, Histogram, Registry } from 'prom-client';

const VERDICTS = ['ok', 'error', 'withheld', 'unknown', 'refused'] as const;

/** A record's outcome, or that it was refused. */
export type Verdict = (typeof VERDICTS)[number];

const BUCKETS_SECONDS = [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60];

/** What this process has done since it started. Anyone may read it, so no label names anything of a tenant's. */
export class Metrics {
  readonly registry = new Registry();
  private readonly kinds = new Set<string>();
  private readonly calls = this.counter('calls', 'Admissions that have ended, by kind and verdict.', 'kind', 'verdict');
  private readonly codes = this.counter('call_codes', 'Admissions that ended with a code.', 'code');
  readonly addedLatency = this.latency('added', "A forwarded request's time, less its server's.");
  readonly serverLatency = this.latency('server', 'The time that servers took.');
  readonly responses = this.counter('http_responses', 'HTTP responses, other than to probes.', 'status');

  /** Prometheus sees no increase in a series' first sample, so the series that alerts watch start at zero. */
  constructor() {
    this.startKind('tool.call');
    this.codes.inc({ code: 'audit.unavailable' }, 0);
    for (const status of [200, 500, 503]) this.responses.inc({ status }, 0);
  }

  countCall(kind: string, verdict: Verdict, code: string | null | undefined): void {
    if (!this.kinds.has(kind)) this.startKind(kind);
    this.calls.inc({ kind, verdict });
    if (code) this.codes.inc({ code });
  }

  private startKind(kind: string): void {
    this.kinds.add(kind);
    for (const verdict of VERDICTS) this.calls.inc({ kind, verdict }, 0);
  }

  private counter<Label extends string>(topic: string, help: string, ...labelNames: Label[]): Counter<Label> {
    return new Counter({ name: `sluice_${topic}_total`, help, labelNames, registers: [this.registry] });
  }

  private latency(topic: string, help: string): { observe(ms: number): void } {
    const name = `sluice_${topic}_latency_seconds`;
    const histogram = new Histogram({ name, help, buckets: BUCKETS_SECONDS, registers: [this.registry] });
    return { observe: (ms) => histogram.observe(ms / 1000) };
  }
}
