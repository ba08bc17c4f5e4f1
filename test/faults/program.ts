import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { until } from '@sluice/testing';

/** A process that a test may kill and start again. */
export class Program {
  private child: ChildProcess | undefined;

  constructor(
    private readonly command: string,
    private readonly args: readonly string[],
    private readonly isReady: (output: string) => unknown,
  ) {}

  get pid(): number {
    return this.child!.pid!;
  }

  async start(): Promise<this> {
    const child = (this.child = spawn(this.command, this.args));
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk: Buffer) => (output += chunk));
    await once(child, 'spawn');
    await until(`${this.command} to start`, () => {
      if (child.exitCode !== null) throw new Error(`${this.command} exited with ${child.exitCode}:\n${output}`);
      return this.isReady(output);
    });
    return this;
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    if (this.child?.kill(signal)) await once(this.child, 'exit');
  }
}
