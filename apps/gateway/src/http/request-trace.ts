import { asObject, asString, type Reply } from '@sluice/protocol';
import type { Failure, Metrics, Span } from '@sluice/telemetry';
import { HttpError } from './http-error.ts';

/** The clock and the span of one JSON-RPC request, or of one call of a script, across all attempts at it. */
export class RequestTrace {
  private waitedMs = 0;
  private forwarded = false;

  /** `span` is undefined while tracing is off. */
  constructor(
    private readonly metrics: Metrics,
    private readonly startedMs: number,
    readonly span: Span | undefined,
  ) {}

  get elapsedMs(): number {
    return performance.now() - this.startedMs;
  }

  /** For a call that this request's script makes. */
  inner(tool: string): RequestTrace {
    const span = this.span?.child('internal', { method: 'tools/call', target: tool, attributes: {} });
    return new RequestTrace(this.metrics, performance.now(), span);
  }

  waitedForServer(sinceMs: number): void {
    const ms = performance.now() - sinceMs;
    this.metrics.serverLatency.observe(ms);
    this.waitedMs += ms;
    this.forwarded = true;
  }

  /** The time that a person or a client takes to answer is not Sluice's either. */
  async excluding<Value>(wait: Promise<Value>): Promise<Value> {
    const sinceMs = performance.now();
    try {
      return await wait;
    } finally {
      this.waitedMs += performance.now() - sinceMs;
    }
  }

  end(reply: Reply): void {
    if (this.forwarded) this.metrics.addedLatency.observe(performance.now() - this.startedMs - this.waitedMs);
    this.span?.annotate({ 'sluice.code': asString(asObject(reply.result?._meta)['sluice/code']) });
    this.span?.end(failureOf(reply));
  }

  fail(error: unknown): void {
    this.span?.end(error instanceof HttpError ? error.error.code : '_OTHER');
  }
}

export function failureOf({ result, error }: Reply): Failure | undefined {
  if (error) return error.code;
  return result.isError === true ? 'tool_error' : undefined;
}
