import { Module, type Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { LIMITS, type Log } from '@sluice/contracts';
import { Health, RuntimeModule } from '@sluice/runtime';
import { observeHttp, requestIdOf, Telemetry } from '@sluice/telemetry';
import type { Closers } from '../resources/closers.ts';
import type { Installation } from '../resources/installation.ts';
import { nestOptions } from '../resources/nest-options.ts';
import { openResources } from '../resources/open-resources.ts';
import type { Configuration } from '../settings/configuration.ts';
import { trustProxies } from './trusted-proxies.ts';

@Module({ providers: [Health] })
class HttpModule {}

/** Serves the probes, and the api and the gateway if they were chosen. Returns what turns `/readyz` to 200. */
export async function startHttp(
  { apps, host, port, trustedProxies, drainDelayMs }: Configuration,
  installation: Installation,
  log: Log,
  closers: Closers,
): Promise<() => void> {
  const resources = await openResources(installation, log, closers);
  const telemetry = closers.own(await Telemetry.open(log));
  const api = apps.has('api') ? await import('@sluice/api') : undefined;
  const imports: Type[] = api ? [api.ApiModule] : [];
  if (apps.has('gateway')) imports.push((await import('@sluice/gateway')).GatewayModule);

  const adapter = new FastifyAdapter({
    // The gateway has drained its calls by the time that the listener closes.
    forceCloseConnections: true,
    skipMiddie: true,
    http: { maxHeaderSize: LIMITS.requestHeaderBytes },
    genReqId: requestIdOf,
    // This timeout bounds reading a request, not answering it.
    requestTimeout: 120_000,
    frameworkErrors: api?.refuseBadPath,
    ...(api && { clientErrorHandler: api.refuseBadHttp }),
    // A path parameter must fit a tool's name with every character percent-encoded.
    routerOptions: { maxParamLength: LIMITS.toolNameLength * 12, ignoreTrailingSlash: true },
  });
  trustProxies(adapter.getInstance(), trustedProxies);
  const { database, messaging } = resources;
  const logsRequests = installation.logLevel === 'debug';
  observeHttp(adapter.getInstance(), { metrics: telemetry.metrics, database, messaging, log, logsRequests });
  const module = {
    module: HttpModule,
    global: true,
    imports: [RuntimeModule.with(resources), ...imports],
    providers: [{ provide: Telemetry, useValue: telemetry }],
    exports: [Telemetry],
  };
  const app = await NestFactory.create<NestFastifyApplication>(module, adapter, {
    ...nestOptions(log),
    bodyParser: false,
  });
  closers.own(app);
  api?.configureApi(app);
  await app.listen(port, host);
  closers.add(() => app.get(Health).withdraw(drainDelayMs));
  return () => app.get(Health).markReady();
}
