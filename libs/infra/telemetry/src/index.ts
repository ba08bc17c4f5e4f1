export { REQUEST_ID_HEADER, requestIdOf } from './http/request-id.ts';
export { observeHttp } from './http/observe-http.ts';
export type { Metrics, Verdict } from './metrics/metrics.ts';
export { serveMetrics } from './http/serve-metrics.ts';
export { processSamples } from './metrics/process-samples.ts';
export { type Samples, Totals } from './metrics/totals.ts';
export { Telemetry } from './telemetry.ts';
export type { Failure, Span, SpanStart, Tracer } from './traces/tracer.ts';
