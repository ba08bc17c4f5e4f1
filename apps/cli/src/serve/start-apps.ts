import { type LoggerService, Module, type Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { type Log, LIMITS } from '@sluice/contracts';
import { Health, type Resources, RuntimeModule } from '@sluice/runtime';
import { seedDemo } from '../demo/seed-demo.ts';
import { type Configuration, localUrl } from '../settings/configuration.ts';
import { banner } from './banner.ts';
import type { Closers } from './closers.ts';
import { openResources } from './open-resources.ts';

@Module({})
class SluiceModule {}

/** Runs the chosen ones of api, gateway and worker as one Nest application, on one port. */
export async function startApps(configuration: Configuration, log: Log, closers: Closers): Promise<void> {
  const resources = await openResources(configuration, log, closers);
  const app = closers.own(await createApp(configuration, resources));
  const release = app.get(Health).hold();
  await app.listen(configuration.port, configuration.host);

  const { settings } = resources;
  const url = localUrl(configuration.host, configuration.port);
  const demo = configuration.demo ? await seedDemo(url, settings, configuration.dataDir) : undefined;
  console.log(banner(configuration, settings, demo));
  release();
}

async function createApp({ apps }: Configuration, resources: Resources): Promise<NestFastifyApplication> {
  const api = apps.has('api') ? await import('@sluice/api') : undefined;
  const imports: Type[] = api ? [api.ApiModule] : [];
  if (apps.has('gateway')) imports.push((await import('@sluice/gateway')).GatewayModule);
  if (apps.has('worker')) imports.push((await import('@sluice/worker')).WorkerModule);

  const adapter = new FastifyAdapter({
    // The gateway has drained its calls by the time that the listener closes.
    forceCloseConnections: true,
    // For reading a request, not for answering it.
    requestTimeout: 120_000,
    frameworkErrors: api?.refuseBadPath,
    // A tool's name in a path, with every character percent-encoded.
    routerOptions: { maxParamLength: LIMITS.toolNameLength * 12, ignoreTrailingSlash: true },
  });
  const app = await NestFactory.create<NestFastifyApplication>(
    { module: SluiceModule, imports: [RuntimeModule.with(resources), ...imports] },
    adapter,
    { logger: nestLogger(resources.log), bodyParser: false, abortOnError: false },
  );
  api?.configureApi(app);
  return app;
}

function nestLogger(log: Log): LoggerService {
  return {
    log: (message) => log.debug({}, String(message)),
    warn: (message) => log.warn({}, String(message)),
    error: (message) => log.error({}, String(message)),
  };
}
