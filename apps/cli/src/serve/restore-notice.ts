import { stepsToResume } from '../backup/steps-to-resume.ts';
import { waitingTenants } from '../backup/suspend-restored.ts';
import type { Configuration } from '../settings/configuration.ts';

/** What follows the banner for as long as a restored tenant waits for the operator. Otherwise it is empty. */
export async function restoreNotice(configuration: Configuration, databaseUrl: string): Promise<string> {
  if (!configuration.apps.has('api')) return '';
  return stepsToResume(await waitingTenants(databaseUrl), configuration)
    .map((line) => `${line}\n`)
    .join('');
}
