import { existsSync } from 'node:fs';
import { access, constants, open, readdir, readlink, realpath } from 'node:fs/promises';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { ancestorsOf, isCommonPlace } from './confinement/paths.ts';

const SYSTEM = [
  'usr',
  'bin',
  'sbin',
  'lib',
  'lib32',
  'lib64',
  'nix/store',
  'opt/google/chrome',
  'sys/devices/system/cpu',
];
/** Of `/etc`, only what programs need to load, tell the time, find hosts and trust certificates. The rest holds secrets. */
const ETC =
  /^(alternatives|ld\.so\.cache|localtime|timezone|os-release|mime\.types|passwd|group|hosts|resolv\.conf|nsswitch\.conf|ca-certificates|crypto-policies|fonts|chromium(\.d)?|(java|python)[\w.-]*)$/;
const CERTIFICATES = [
  'ssl/certs',
  'ssl/cert.pem',
  'ssl/openssl.cnf',
  'pki/tls/certs',
  'pki/tls/cert.pem',
  'pki/ca-trust',
];

/** A folder with one of these above its `bin` is a virtual environment, a conda environment or a JDK, and nothing else. */
const INSTALLATION_MARKS = ['pyvenv.cfg', 'conda-meta', 'release'];
const PROJECT_MARKS = ['package.json', 'deno.json', 'pyproject.toml', 'requirements.txt', 'Gemfile', 'composer.json'];
const MAX_HOPS = 8;

export async function systemFiles(): Promise<string[]> {
  const etc = [...(await readdir('/etc')).filter((name) => ETC.test(name)), ...CERTIFICATES];
  return [...SYSTEM.map((name) => `/${name}`), ...etc.map((name) => `/etc/${name}`)];
}

/** Where a program is, as `execvp` would find it. */
export async function locate(command: string, searchPath: string): Promise<string | undefined> {
  for (const folder of command.includes('/') ? [''] : searchPath.split(delimiter)) {
    const path = resolve(folder, command);
    if (
      await access(path, constants.X_OK).then(
        () => true,
        () => false,
      )
    )
      return path;
  }
  return undefined;
}

/** What a program needs in order to start: its installation, that of each link on the way to it, and its interpreter's. */
export async function programFiles(program: string, searchPath: string, hops = MAX_HOPS): Promise<string[]> {
  const next = async (path: string | undefined) => (path && hops > 0 ? programFiles(path, searchPath, hops - 1) : []);
  const link = await readlink(program).catch(() => undefined);
  if (link) return [...installationOf(program), ...(await next(resolve(await realpath(dirname(program)), link)))];

  const interpreter = await interpreterOf(program);
  if (!interpreter) return installationOf(program);
  const own = /\/node_modules\//.test(program) || !/\/(bin|shims)$/.test(dirname(program)) ? projectOf(program) : [];
  return [...installationOf(program), ...own, ...(await next(await locate(interpreter, searchPath)))];
}

/** What a script imports: its project, and each `node_modules` that Node would look in. */
export function projectOf(script: string): string[] {
  const ancestors = ancestorsOf(script);
  const modules = ancestors.map((folder) => join(folder, 'node_modules')).filter((folder) => existsSync(folder));
  const root =
    ancestors.findLast(
      (folder) => PROJECT_MARKS.some((mark) => existsSync(join(folder, mark))) && !isCommonPlace(folder),
    ) ?? dirname(script);
  return [isCommonPlace(root) ? script : root, ...modules];
}

function installationOf(program: string): string[] {
  const [folder, above] = [dirname(program), dirname(dirname(program))];
  // A version manager such as pyenv runs its shims from the folder above them.
  if (basename(folder) === 'shims' && !isCommonPlace(above)) return [above];
  if (basename(folder) !== 'bin') return [program];
  const isWhole = !isCommonPlace(above) && INSTALLATION_MARKS.some((mark) => existsSync(join(above, mark)));
  return isWhole ? [above] : ['bin', 'lib', 'lib64', 'libexec'].map((name) => join(above, name));
}

async function interpreterOf(program: string): Promise<string | undefined> {
  const file = await open(program).catch(() => undefined);
  const head = await file?.read({ length: 512 }).catch(() => undefined);
  await file?.close();
  return /^#!\s*(?:\S*\/env\s+(?:-S\s*)?)?(\S+)/.exec(head?.buffer.toString('utf8', 0, head.bytesRead) ?? '')?.[1];
}
