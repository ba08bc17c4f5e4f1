import { posix } from 'node:path';
import { IsolationSpec, LIMITS, Problem } from '@sluice/contracts';
import { unpinnedWarnings } from '@sluice/definition-scan';
import { maskArguments, secretsInArguments, wholeArguments } from '@sluice/secrets';
import type { CommandTarget } from '../model/target.ts';
import type { Driver } from './driver.ts';

const OPTION_WITH_VALUE = /^--?[\w-]+=/;
/** As in `file:///srv/docs` and `sqlite:////srv/app.db`. */
const FILE_URL = /^(file:\/\/|sqlite:\/\/\/?)(?=\/)/;
/** A full path, a relative one that has a slash, or a file name with an extension. */
const LIKE_A_PATH = /^(?![a-z][a-z\d+.-]*:\/\/)(\.\.?|.*\/.*|.*\.\w{1,7})$/i;
const MAX_PATH_LENGTH = 4096;

/** A program that the operator names, which speaks MCP on stdio. */
export const commandDriver: Driver<{ command: string; args: string[] } & IsolationSpec, CommandTarget> = {
  kind: 'command',
  secretsField: 'env',
  runsProcess: true,

  authorize(_, { isOperator }) {
    const message = 'A command runs code on the host, so only the operator may register one.';
    if (!isOperator) throw Problem.at('command', 'permission.denied', message);
  },
  addressOf: ({ command, args = [], ...spec }, stored) => ({
    command: command!,
    args: wholeArguments(args, stored?.command === command ? stored?.args : undefined),
    ...IsolationSpec.parse(spec),
  }),
  party: ({ command, args }) => [command, args],
  mask: (address) => ({ ...address, args: maskArguments(address.args) }),
  unmask: (masked, { args }) => ({ ...masked, args: [...args] }),
  publicPart: (address) => ({ command: address.command, ...IsolationSpec.parse(address) }),
  resolve(address, { given }) {
    address.folders?.forEach(({ path }, index) => checkFolderPaths(`folders.${index}.path`, [path]));
    return commandTarget({ ...address, env: given }, address);
  },
  present: (_, target) => presentCommand(target),

  secretsIn: ({ args, env, template }) => ({
    inAddress: secretsInArguments(args),
    stored: [env, template?.values ?? {}],
  }),
  // Listing a command starts a process, so it is done less often. Each start of one triggers a listing anyway.
  relistMs: (reindexMs) => 12 * reindexMs,
  maxRetryMs: 300_000,
  advice: {
    unreachable:
      'The command could not start, or it stopped. Check that it is installed where Sluice runs, and has the arguments and variables that it needs.',
    unauthorized: 'The command refused the credentials. Check its variables.',
    timeout:
      'The command started, but did not answer in time. Check that it speaks MCP on stdio, and waits for no other input.',
    rejected: 'The command was not run, or it refused the MCP handshake.',
    malformed: 'The command runs, but gave no usable list of MCP tools.',
  },
};

export function presentCommand({ command, args, isolation }: CommandTarget) {
  return { isolated: isolation !== 'none', warnings: unpinnedWarnings(command, maskArguments(args)) };
}

/** `paths` are the values that a folder's path can take. A tenant's free text is never one: it could name any folder of the host. */
export function checkFolderPaths(field: string, paths: readonly string[] | undefined): void {
  if (!paths) throw Problem.at(field, 'request.invalid', 'An input that names a folder needs choices.');
  const bad = paths.find((path) => path === '/' || posix.resolve('/', path) !== path);
  if (bad === undefined) return;
  const message = `"${bad}" must be a full path below the root, with no "." or ".." and no slash at its end.`;
  throw Problem.at(field, 'request.invalid', message);
}

/** `written` are the arguments and values that came from the operator. */
export function commandTarget(
  { command, args, env }: Pick<CommandTarget, 'command' | 'args' | 'env'>,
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
