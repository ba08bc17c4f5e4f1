import { LIMITS, type Log } from '@sluice/contracts';
import type { HopAddress, Peer } from '@sluice/ipc';
import { Health } from '@sluice/runtime';
import { observeHttp, processSamples, type Samples, serveMetrics, Telemetry } from '@sluice/telemetry';
import type { Closers } from '../resources/closers.ts';
import type { Installation } from '../resources/installation.ts';
import { openResources } from '../resources/open-resources.ts';
import type { Configuration } from '../settings/configuration.ts';
import { forwardToApi } from './forward-to-api.ts';
import { openApp } from './open-app.ts';
import { startLargeGateway } from './start-large-gateway.ts';
import { trustProxies } from './trusted-proxies.ts';

export type Listening = Pick<Configuration, 'apps' | 'host' | 'port' | 'trustedProxies' | 'drainDelayMs'>;

interface Surroundings {
  readonly log: Log;
  readonly closers: Closers;
  /** Where the api is, if it has a thread of its own. */
  readonly api: Promise<HopAddress> | HopAddress | undefined;
  /** The process that started this one as one of several gateways. */
  readonly primary?: Peer;
}

/** A process that counts, or one that adds up the counts of several. */
export interface Counting {
  samples(): Promise<Samples>;
}

/** Serves the public port: the probes, and the api and the gateway if they were chosen. Returns what turns `/readyz` to 200. */
export async function startHttp(
  { apps, host, port, trustedProxies, drainDelayMs }: Listening,
  installation: Installation,
  { log, closers, api, primary }: Surroundings,
): Promise<() => void> {
  const resources = await openResources(installation, log, closers);
  const telemetry = closers.own(await Telemetry.open(log));
  const { metrics, totals } = telemetry;
  totals.include(processSamples);
  const own: Counting = { samples: () => totals.read() };
  primary?.serve(own);

  const siblings = { parent: primary, startLargeGateway: () => startLargeGateway(installation, totals) };
  const isDebugging = installation.logLevel === 'debug';
  const app = await openApp(resources, {
    api: apps.has('api') && !api,
    gateway: apps.has('gateway') ? { telemetry, siblings } : undefined,
    providers: [Health],
    maxHeaderSize: LIMITS.requestHeaderBytes,
    prepare(fastify) {
      trustProxies(fastify, trustedProxies);
      // The api logs its own requests, since only it knows their routes.
      observeHttp(fastify, { metrics, log, logs: (request) => isDebugging && !(api && request.is404) });
      serveMetrics(fastify, (primary?.remote<Counting>() ?? own).samples, resources);
    },
  });
  closers.own(app);
  if (api) forwardToApi(app.getHttpAdapter().getInstance(), await api, log);
  await app.listen(port, host);
  closers.add(() => app.get(Health).withdraw(drainDelayMs));
  return () => app.get(Health).markReady();
}
