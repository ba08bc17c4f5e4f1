import { type IsolationSpec, LIMITS } from '@sluice/contracts';
import type { CommandTarget } from './target.ts';

const OPTION_WITH_VALUE = /^--?[\w-]+=/;
/** As in `file:///srv/docs` and `sqlite:////srv/app.db`. */
const FILE_URL = /^(file:\/\/|sqlite:\/\/\/?)(?=\/)/;
/** A full path, a relative one that has a slash, or a file name with an extension. */
const LIKE_A_PATH = /^(?![a-z][a-z\d+.-]*:\/\/)(\.\.?|.*\/.*|.*\.\w{1,7})$/i;
const MAX_PATH_LENGTH = 4096;

export interface CommandLine {
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}

/** `written` are the arguments and values that came from the operator. */
export function commandTarget(
  { command, args, env }: CommandLine,
  { isolation, folders, network, memoryMb, maxProcesses }: IsolationSpec,
  written: readonly string[] = [...args, ...Object.values(env)],
): CommandTarget {
  const paths = written
    .map((text) => withoutOption(text).replace(FILE_URL, ''))
    .filter((text) => text.length < MAX_PATH_LENGTH && LIKE_A_PATH.test(text));
  const confined = {
    ...(folders && { folders }),
    network: network ?? true,
    memoryMb: memoryMb ?? LIMITS.commandMemoryBytes / 2 ** 20,
    maxProcesses: maxProcesses ?? LIMITS.commandProcesses,
  };
  return { kind: 'command', command, args, env, paths: [...new Set(paths)], isolation: isolation ?? confined };
}

/** The value of an argument such as `--root=/srv`, or else the argument. */
export function withoutOption(argument: string): string {
  return argument.replace(OPTION_WITH_VALUE, '');
}
