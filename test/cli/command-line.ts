import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { until } from '@sluice/testing';

/** One run of `sluice`, whose output can be watched while it lasts. */
export class Run {
  stdout = '';
  stderr = '';
  readonly child: ChildProcessWithoutNullStreams;
  readonly ended: Promise<{ status: number; stdout: string; stderr: string }>;

  constructor(args: string[], env: NodeJS.ProcessEnv) {
    this.child = spawn(process.execPath, ['bin/sluice.js', ...args], { env });
    this.child.stdout.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    this.child.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    this.ended = once(this.child, 'close').then(([status]) => ({ status, stdout: this.stdout, stderr: this.stderr }));
  }

  /** Each whole line so far, which must be JSON. */
  get messages() {
    return this.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  }

  send(...messages: (object | string)[]): this {
    for (const message of messages) {
      const line = typeof message === 'string' ? message : JSON.stringify({ jsonrpc: '2.0', ...message });
      this.child.stdin.write(`${line}\n`);
    }
    return this;
  }

  answerTo(id: number) {
    return until(`the answer to ${id}`, () => this.messages.find((message) => message.id === id && !message.method));
  }

  end() {
    this.child.stdin.end();
    return this.ended;
  }

  async stop(): Promise<void> {
    this.child.kill();
    await this.ended;
  }
}

/** A user's config folder. */
export class ConfigHome {
  readonly path = mkdtempSync(join(tmpdir(), 'sluice-config-'));

  async stop(): Promise<void> {
    rmSync(this.path, { recursive: true });
  }
}
