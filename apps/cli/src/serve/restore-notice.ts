import { stepsToResume } from '../backup/steps-to-resume.ts';
import { waitingTenants } from '../backup/suspend-restored.ts';
import type { Configuration } from '../settings/configuration.ts';

/** The notice follows the banner while a restored tenant waits for the operator, and is otherwise empty. */
export async function restoreNotice(configuration: Configuration, databaseUrl: string): Promise<string> {
  if (!configuration.apps.has('api')) return '';
  return stepsToResume(await waitingTenants(databaseUrl), configuration)
    .map((line) => `${line}\n`)
    .join('');
}
