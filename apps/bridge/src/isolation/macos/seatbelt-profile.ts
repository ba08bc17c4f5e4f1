import { ancestorsOf, contains } from '../confinement/paths.ts';
import type { Confinement } from '../confinement/sandbox.ts';

const SYSTEM = [
  '/System',
  '/Library/Apple',
  '/Library/Developer',
  '/Library/Frameworks',
  '/private/var/db/timezone',
  '/dev',
];
/** The list leaves out Homebrew's `var` and the rest of its `etc`, which hold its databases and their settings. */
const HOMEBREW = ['bin', 'lib', 'opt', 'Cellar', 'share', 'etc/ca-certificates', 'etc/openssl@3'];
/** The system's services for users' names, logging, notifications and judging certificates. */
const SERVICES = [
  'system.opendirectoryd.libinfo',
  'logd',
  'system.notification_center',
  'trustd.agent',
  'bsd.dirhelper',
];

const BASE = [
  '(version 1)',
  '(deny default)',
  '(allow process-exec process-fork ipc-posix-shm ipc-posix-sem file-read-metadata sysctl-read)',
  '(allow process-info* signal (target same-sandbox))',
  // The kernel gives any process's arguments and environment under this name.
  '(deny sysctl-read (sysctl-name-prefix "kern.procargs"))',
  '(allow file-read* (literal "/"))',
  '(allow file-write-data (literal "/dev/null"))',
  ...SERVICES.map((name) => `(allow mach-lookup (global-name "com.apple.${name}"))`),
];

const NETWORK = [
  '(allow system-socket)',
  '(allow network-bind network-inbound (local ip "*:*"))',
  '(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))',
  '(allow mach-lookup (global-name "com.apple.dnssd.service" "com.apple.SystemConfiguration.configd"))',
];

/** Writes a profile in Seatbelt's language, where the last rule that matches decides. All paths must be real ones. */
export function seatbeltProfile(confinement: Confinement, privateFiles: readonly string[]): string {
  const { runtime, folders, home, workingFolder, network, dataDir, stores } = confinement;
  const rule = (verdict: string, filter: string) => (path: string) =>
    `(${verdict} (${filter} ${JSON.stringify(path)}))`;
  const read = rule('allow file-read*', 'subpath');
  const deny = rule('deny file-read* file-write*', 'subpath');
  const show = ({ path, writable }: { path: string; writable: boolean }) => [
    read(path),
    rule(`${writable ? 'allow' : 'deny'} file-write*`, 'subpath')(path),
  ];
  const outermostFirst = folders.toSorted((a, b) => a.path.length - b.path.length);
  const closedPorts = stores.flatMap(({ port }) => (port ? `(deny network-outbound (remote tcp "*:${port}"))` : []));

  return [
    ...BASE,
    ...[...SYSTEM, ...HOMEBREW.map((name) => `/opt/homebrew/${name}`), ...runtime].map(read),
    deny('/usr/local/var'),
    ...(workingFolder ? [rule('allow file-read*', 'literal')(workingFolder)] : []),
    ...outermostFirst.flatMap(show),
    ...[dataDir, ...privateFiles].map(deny),
    // A command that renamed a folder above the data would find it open under its new name.
    ...ancestorsOf(dataDir).map(rule('deny file-write-unlink', 'literal')),
    ...[...outermostFirst.filter(({ path }) => contains(dataDir, path)), { path: home, writable: true }].flatMap(show),
    ...(network ? [...NETWORK, ...closedPorts] : []),
  ].join('\n');
}
