import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { basename } from 'node:path';

export interface RunOptions extends Pick<SpawnOptions, 'cwd' | 'env' | 'uid' | 'gid'> {
  readonly input?: string;
  /** Open files that the program receives as descriptors 3 and up. */
  readonly descriptors?: readonly number[];
  readonly timeoutMs?: number;
}

const DEFAULT_TIMEOUT_MS = 120_000;
const KEPT_ERROR_CHARACTERS = 2_000;

/** Runs a program to its end and returns its output. A failure throws with the program's last words. */
export async function runProgram(program: string, args: readonly string[], options: RunOptions = {}): Promise<string> {
  const { input, descriptors = [], timeoutMs = DEFAULT_TIMEOUT_MS, ...rest } = options;
  const child = spawn(program, args, { ...rest, stdio: ['pipe', 'pipe', 'pipe', ...descriptors] });
  // The timer of spawn's own `timeout` would outlive a failure to spawn, and keep the process from exiting.
  const deadline = setTimeout(() => child.kill('SIGKILL'), timeoutMs);

  let output = '';
  let errors = '';
  child.stdout?.setEncoding('utf8').on('data', (text: string) => (output += text));
  child.stderr?.setEncoding('utf8').on('data', (text: string) => (errors += text));
  // A program that exits unread breaks the pipe, and its exit status tells more than EPIPE does.
  child.stdin?.on('error', () => {}).end(input);

  await once(child, 'close').finally(() => clearTimeout(deadline));
  if (child.exitCode === 0) return output;
  const lastWords = (errors || output).trim().slice(-KEPT_ERROR_CHARACTERS);
  throw new Error(`${basename(program)} failed (${child.signalCode ?? child.exitCode}): ${lastWords}`);
}
