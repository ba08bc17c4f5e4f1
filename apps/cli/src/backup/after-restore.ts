import { print } from '../files/print.ts';
import { openStore } from '../resources/open-store.ts';
import { readConfiguration } from '../settings/configuration.ts';
import type { RestoreFlags } from './commands.ts';
import { Job } from './job.ts';
import { stepsToResume } from './steps-to-resume.ts';
import { suspendRestored } from './suspend-restored.ts';

/** The operator runs this after `pg_restore` or a snapshot, since Sluice can't tell such a database from one that has moved. */
export async function afterRestore({ dataDir, json }: RestoreFlags): Promise<void> {
  const configuration = readConfiguration({ dataDir }, process.env);
  const tenants = await Job.run(configuration, async ({ log, closers }) =>
    suspendRestored((await openStore(configuration, log, closers)).url),
  );
  const lines = ['Recorded the restore in every audit log.', ...stepsToResume(tenants, configuration)];
  await print(json ? JSON.stringify({ tenants }) : lines.join('\n'));
}
