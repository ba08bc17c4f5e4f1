import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { RefusingProxy, type Stack, until } from '@sluice/testing';

export interface Program {
  /** Standard output and error so far. */
  readonly output: string;
  readonly exited: Promise<number | null>;
  /** Waits until the program accepts connections on loopback, and fails with its output if it ends first. */
  listening(port: number, timeoutMs?: number): Promise<void>;
  stop(): Promise<unknown>;
}

/** An empty folder that is removed with the stack. */
export async function scratchFolder(stack: Stack): Promise<string> {
  const path = await mkdtemp(join(tmpdir(), 'sluice-interop-'));
  stack.own({ stop: () => rm(path, { recursive: true, force: true, maxRetries: 3 }) });
  return path;
}

/** Starts someone else's program in an empty home, behind a proxy that refuses everything. It ends with the stack. */
export async function startProgram(
  stack: Stack,
  [command, ...args]: readonly string[],
  { env = {}, cwd }: { env?: Record<string, string>; cwd?: string } = {},
): Promise<Program> {
  const [home, proxy] = [await scratchFolder(stack), await stack.own(new RefusingProxy()).start()];
  const child = spawn(command!, args, {
    cwd: cwd ?? home,
    env: { PATH: process.env.PATH, HOME: home, DO_NOT_TRACK: '1', NO_COLOR: '1', ...proxy.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: true,
  });
  const hasEnded = () => child.exitCode !== null || child.signalCode !== null;
  const program = {
    output: '',
    exited: once(child, 'close').then(([code]) => code as number | null),
    async listening(port: number, timeoutMs = 120_000) {
      const probe = () => {
        if (hasEnded()) throw new Error(`${command} has ended:\n${program.output}`);
        return accepts(port);
      };
      await until(`${command} to listen`, probe, timeoutMs);
    },
    stop() {
      if (!hasEnded()) process.kill(-child.pid!, 'SIGKILL');
      return program.exited;
    },
  };
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (chunk: string) => (program.output += chunk));
  return stack.own(program);
}

async function accepts(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(Boolean, () => false)
    .finally(() => socket.destroy());
}
