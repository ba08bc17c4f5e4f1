import { networkEnvironment } from '@sluice/egress';

/** What programs need to run at all. A list of what to leave out would miss the next secret. */
const INHERITED = ['PATH', 'TMPDIR', 'LANG', 'LC_ALL', 'TZ', 'USER', 'LOGNAME'];

export function cleanEnvironment(own: Readonly<Record<string, string>>): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(INHERITED.map((name) => [name, process.env[name]])),
    ...networkEnvironment(process.env),
    ...own,
  };
}
