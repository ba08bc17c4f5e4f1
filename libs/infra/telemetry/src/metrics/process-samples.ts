import { collectDefaultMetrics, Registry } from 'prom-client';
import type { Samples } from './totals.ts';

let registry: Registry | undefined;

/** Watching begins at the first scrape, so that a process which nobody scrapes does no sampling. */
export function processSamples(): Promise<Samples> {
  return (registry ??= watchProcess()).getMetricsAsJSON();
}

function watchProcess(): Registry {
  const register = new Registry();
  collectDefaultMetrics({ register });
  // The version is not for the public, and the others are gauges with a counter's name.
  for (const name of ['version_info', 'active_handles_total', 'active_requests_total', 'active_resources_total'])
    register.removeSingleMetric(`nodejs_${name}`);
  return register;
}
