import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, open, readdir, readFile, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { parse } from 'yaml';

const PACKAGE = dirname(createRequire(import.meta.url).resolve('@modelcontextprotocol/conformance/package.json'));
export const LOOPBACK_ONLY = new URL('loopback-only.js', import.meta.url).href;
const RUN_TIMEOUT_MS = 180_000;

/** The role in which Sluice is tested. */
export type Leg = 'server' | 'client';

export interface Check {
  readonly id: string;
  readonly status: 'SUCCESS' | 'FAILURE' | 'WARNING' | 'SKIPPED' | 'INFO';
  readonly errorMessage?: string;
}

export interface Run {
  readonly leg: Leg;
  readonly revision: string;
  /** By the suite's own list for the revision. */
  readonly required: readonly string[];
  /** By scenario. */
  readonly checks: ReadonlyMap<string, readonly Check[]>;
  /** Null if the suite was stopped. */
  readonly exitCode: number | null;
}

/** The official suite, under a Node that is new enough for it. */
export class Suite {
  readonly folder = fileURLToPath(new URL('results', import.meta.url));
  private readonly stopped = new AbortController();

  private constructor(private readonly node: string) {}

  static async prepare(): Promise<Suite> {
    const args = ['--yes', '--package', 'node@24', '--', 'node', '--print', 'process.execPath'];
    const { stdout } = await promisify(execFile)('npx', args, { timeout: RUN_TIMEOUT_MS });
    return new Suite(stdout.trim());
  }

  async run(leg: Leg, revision: string, options: readonly string[], env: NodeJS.ProcessEnv = {}): Promise<Run> {
    const folder = join(this.folder, `${leg}-${revision}`);
    await rm(folder, { recursive: true, force: true });
    await mkdir(folder, { recursive: true });

    const log = await open(join(folder, 'suite.log'), 'w');
    const command = [join(PACKAGE, 'dist/index.js'), leg, '--requirements', revision, '-o', folder, ...options];
    const child = spawn(this.node, ['--import', LOOPBACK_ONLY, ...command], {
      env: { ...process.env, ...env },
      stdio: ['ignore', log.fd, log.fd],
      timeout: RUN_TIMEOUT_MS,
    });
    this.stopped.signal.addEventListener('abort', () => child.kill());
    const [exitCode] = (await once(child, 'exit').finally(() => log.close())) as [number | null];

    const lists = parse(await readFile(join(PACKAGE, `requirements/${revision}.yaml`), 'utf8')) as Record<
      Leg,
      string[]
    >;
    return { leg, revision, required: lists[leg], checks: await readChecks(folder), exitCode };
  }

  async stop(): Promise<void> {
    this.stopped.abort();
  }
}

/** The suite writes `[server-]SCENARIO-TIME/checks.json`. */
async function readChecks(folder: string): Promise<Map<string, Check[]>> {
  const checks = new Map<string, Check[]>();
  for (const file of await readdir(folder, { recursive: true })) {
    const [, scenario] = /^(?:server-)?(.+)-\d{4}-\d\d-\d\dT[^/]+\/checks\.json$/.exec(file) ?? [];
    if (scenario) checks.set(scenario, JSON.parse(await readFile(join(folder, file), 'utf8')) as Check[]);
  }
  return checks;
}
