import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import type { Writable } from 'node:stream';
import { RefusingProxy } from '@sluice/testing';
import { installed } from './install.ts';

export interface Program {
  /** Standard output and error so far. */
  readonly output: string;
  /** Open only if the program was started with `input`. */
  readonly stdin: Writable;
  readonly exited: Promise<number | null>;
}

/** A new user's account: an empty home folder, an empty environment, and a proxy that refuses everything. */
export class Home {
  readonly proxy = new RefusingProxy();
  readonly env: Record<string, string> = {};
  path!: string;
  private readonly stops: (() => Promise<unknown>)[] = [];

  async start(): Promise<this> {
    this.path = await mkdtemp(join(tmpdir(), 'sluice-client-'));
    await Promise.all([this.proxy.start(), mkdir(join(this.path, 'work')), mkdir(join(this.path, 'tmp'))]);
    Object.assign(this.env, this.proxy.env, {
      HOME: this.path,
      TMPDIR: join(this.path, 'tmp'),
      PATH: [installed('node', 'node_modules/.bin'), '/usr/bin', '/bin'].join(delimiter),
      // Node's own `fetch` heeds the proxy only with this.
      NODE_USE_ENV_PROXY: '1',
      DO_NOT_TRACK: '1',
      NO_COLOR: '1',
    });
    return this;
  }

  async write(file: string, content: string | object): Promise<void> {
    const path = join(this.path, file);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, typeof content === 'string' ? content : JSON.stringify(content));
  }

  /** Starts a line of shell, in a process group of its own that ends with this home. */
  spawn(line: string, { input = false } = {}): Program {
    const child = spawn('/bin/sh', ['-c', line], { env: this.env, cwd: join(this.path, 'work'), detached: true });
    const exited = once(child, 'exit').then(([code]) => code as number | null);
    const program = { output: '', stdin: child.stdin, exited };
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding('utf8').on('data', (chunk: string) => (program.output += chunk));
    if (!input) child.stdin.end();
    this.stops.push(() => {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid!, 'SIGKILL');
      return exited;
    });
    return program;
  }

  /** Runs a line of shell that must succeed, and gives its output. */
  async run(line: string): Promise<string> {
    const program = this.spawn(line);
    const code = await program.exited;
    if (code !== 0) throw new Error(`${line} exited with ${code}:\n${program.output}`);
    return program.output;
  }

  async stop(): Promise<void> {
    await Promise.all(this.stops.map((stop) => stop()));
    await this.proxy.stop();
    await rm(this.path, { recursive: true, force: true, maxRetries: 3 });
  }
}
