import type { Log } from '@sluice/contracts';
import type { Closers } from '../resources/closers.ts';
import { type Configuration, localUrl } from '../settings/configuration.ts';
import { startWorker } from '../worker/start-worker.ts';
import { prepareInstallation } from './prepare-installation.ts';
import { releaseMemory } from './release-memory.ts';
import { restoreNotice } from './restore-notice.ts';

/** Runs the chosen ones of api, gateway and worker until `stopping` resolves, or the worker fails. */
export async function runApps(
  configuration: Configuration,
  { log, closers, stopping }: { log: Log; closers: Closers; stopping: Promise<void> },
): Promise<void> {
  const installation = await prepareInstallation(configuration, log, closers);
  const worker = configuration.apps.has('worker') ? startWorker(installation, closers) : undefined;
  // The apps are imported after the worker has started, so that both threads load their code at once.
  const { startHttp } = await import('./start-http.ts');
  const { seedDemo } = await import('../demo/seed-demo.ts');
  const { banner, signInLink } = await import('./banner.ts');
  const markReady = await startHttp(configuration, installation, log, closers);
  await Promise.all([releaseMemory(), worker?.started]);

  const { settings } = installation;
  const url = localUrl(configuration.host, configuration.port);
  const demo = configuration.demo ? await seedDemo(url, settings, configuration.dataDir, log) : undefined;
  const signsIn = configuration.apps.has('api') && (demo !== undefined || settings.local);
  const link = signsIn ? await signInLink(url, settings) : undefined;
  console.log(
    banner(configuration, settings, demo, link) + (await restoreNotice(configuration, installation.database.url)),
  );
  markReady();
  await Promise.race([stopping, worker?.ended ?? stopping]);
}
