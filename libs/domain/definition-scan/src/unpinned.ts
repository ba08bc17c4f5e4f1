import { visible } from './text/visible.ts';

interface Runner {
  readonly starts: RegExp;
  /** Options that name the package, which otherwise is the first operand. */
  readonly packageOptions: readonly string[];
  readonly takesValue: (option: string) => boolean;
  readonly pinned: RegExp;
  readonly example: string;
}

const oneOf = (options: string) => (option: string) => options.split(' ').includes(option);
const DOCKER_SWITCH =
  /^-[itdPq]+$|^--(rm|init|interactive|tty|detach|privileged|read-only|quiet|publish-all|no-healthcheck)$/;
const COMMIT = /[#@][\da-f]{40}\b/;
const LOCAL = /^([./~]|file:|[A-Za-z]:\\)/;

const RUNNERS: readonly Runner[] = [
  {
    starts: /^(npx|pnpx|bunx|(pnpm|yarn) dlx|npm (exec|x)|bun x) /,
    packageOptions: ['-p', '--package'],
    takesValue: oneOf('--registry --cache --prefix --userconfig --loglevel --node-options -w --workspace'),
    pinned: /.@v?\d+\.\d+\.\d+([-+][\w.+-]+)?$/,
    example: 'NAME@1.2.3',
  },
  {
    starts: /^(uvx|uv tool run|pipx run) /,
    packageOptions: ['--from', '--spec'],
    takesValue: oneOf(
      '-p --python -w --with --with-requirements -i --index --index-url --default-index --extra-index-url --env-file --directory --pip-args -c --constraints',
    ),
    pinned: /(==|@)v?\d[\w.+!-]*$/,
    example: 'NAME==1.2.3',
  },
  {
    starts: /^(docker|podman|nerdctl)( container)? run /,
    packageOptions: [],
    takesValue: (option) => !DOCKER_SWITCH.test(option) && (option.startsWith('--') || option.length === 2),
    pinned: /@sha256:[\da-f]{64}$|:v?\d+\.\d+\.\d+[\w.-]*$/,
    example: 'IMAGE@sha256:DIGEST',
  },
  {
    starts: /^go run /,
    packageOptions: [],
    takesValue: oneOf('-tags'),
    pinned: /^[^@]*$|@v\d+\.\d+\.\d+/,
    example: 'MODULE@v1.2.3',
  },
];

export function unpinnedWarnings(command: string, args: readonly string[]): string[] {
  const words = unwrapped([command, ...args]);
  for (const runner of RUNNERS) {
    const start = runner.starts.exec(`${words.slice(0, 3).join(' ')} `)?.[0].trim();
    if (!start) continue;
    const name = packageOf(words.slice(start.split(' ').length), runner);
    if (!name || LOCAL.test(name) || COMMIT.test(name) || runner.pinned.test(name)) return [];
    // A package's URL may hold a token.
    const shown = visible(
      name.replace(/\/\/[^/]*@|\?.*/g, (secret) => (secret.startsWith('?') ? '' : '//')).slice(0, 200),
    );
    return [
      `The version of ${shown} is not pinned, so ${start} may run new code at any start. Write ${runner.example}.`,
    ];
  }
  return [];
}

/** Strips a leading shell or `env` from a command, and the path from its program. */
function unwrapped(words: readonly string[]): string[] {
  const bare = (program = '') =>
    program
      .split(/[\\/]/)
      .at(-1)!
      .replace(/\.(cmd|exe)$/i, '');
  const isWrapped = /^(env|cmd|(ba|z)?sh)$/.test(bare(words[0]));
  const parts = isWrapped ? words.slice(1).flatMap((word) => word.replace(/["']/g, '').split(/\s+/)) : words;
  const at = isWrapped ? parts.findIndex((word) => !/^(-|\/[cC]$|\w+=|exec$)/.test(word)) : 0;
  return [bare(parts[at]), ...parts.slice(at + 1)];
}

function packageOf(args: readonly string[], runner: Runner): string | undefined {
  for (let at = 0; at < args.length; at++) {
    const arg = args[at]!;
    if (!arg.startsWith('-')) return arg;
    const option = arg.split('=', 1)[0]!;
    if (runner.packageOptions.includes(option)) return option === arg ? args[at + 1] : arg.slice(option.length + 1);
    if (option === arg && arg !== '--' && runner.takesValue(option)) at++;
  }
  return undefined;
}
