import type { Log } from '@sluice/contracts';
import { startHttpThread } from '../http/start-http-thread.ts';
import { releaseMemory } from '../process/release-memory.ts';
import type { Closers } from '../resources/closers.ts';
import { type Configuration, localUrl } from '../settings/configuration.ts';
import { startWorker } from '../worker/start-worker.ts';
import { prepareInstallation } from './prepare-installation.ts';
import { restoreNotice } from './restore-notice.ts';
import { startListening } from './start-listening.ts';

/** Runs the chosen ones of api, gateway and worker until `stopping` resolves, or a thread fails. */
export async function runApps(
  configuration: Configuration,
  { log, closers, stopping }: { log: Log; closers: Closers; stopping: Promise<void> },
): Promise<void> {
  const installation = await prepareInstallation(configuration, log, closers);
  const worker = configuration.apps.has('worker') ? startWorker(installation, closers) : undefined;
  // A change to a large tenant takes seconds of CPU, which no call must wait for.
  const hasBoth = configuration.apps.has('api') && configuration.apps.has('gateway');
  const api = hasBoth ? closers.own(startHttpThread({ app: 'api', installation })) : undefined;
  const markReady = await startListening(configuration, installation, { log, closers, api: api?.address });
  const { banner, signInLink } = await import('./banner.ts');
  await Promise.all([releaseMemory(), worker?.started]);

  const { settings } = installation;
  const url = localUrl(configuration.host, configuration.port);
  const demo = configuration.demo
    ? await (await import('../demo/seed-demo.ts')).seedDemo(url, settings, configuration.dataDir, log)
    : undefined;
  const signsIn = configuration.apps.has('api') && (demo !== undefined || settings.local);
  const link = signsIn ? await signInLink(url, settings) : undefined;
  console.log(
    banner(configuration, settings, demo, link) + (await restoreNotice(configuration, installation.database.url)),
  );
  markReady();
  const failure = await Promise.race([stopping, worker?.ended ?? stopping, api?.ended ?? stopping]);
  if (failure instanceof Error) throw failure;
}
