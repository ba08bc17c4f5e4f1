import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { EgressPolicy } from '@sluice/egress';
import {
  Bridges,
  commandTarget,
  type CommandTarget,
  exchange,
  type ExchangeOptions,
  type Route,
  type Target,
  type Ticket,
} from '@sluice/mcp-client';
import type { ClientCapabilities, JsonObject, RpcNotification } from '@sluice/protocol';
import { SecretKey } from '@sluice/secrets';
import { expect, onTestFinished } from 'vitest';
import { type BridgeOptions, startBridge } from '../src/index.ts';

export const fixture = (name: string) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

export function node(args: string[], env: Record<string, string> = {}): CommandTarget {
  // Unconfined, since these tests follow processes by their ids.
  return commandTarget({ command: process.execPath, args, env }, { isolation: 'none' });
}

export function scripted(onProbe: 'refuse' | 'ignore' | 'exit' | 'mute' = 'refuse', env = {}): CommandTarget {
  return node([fixture('scripted-server.mjs'), onProbe], env);
}

/** A bridge that is closed with the test, and a client of it for any ticket. */
export async function testBridge(options: Partial<BridgeOptions> & { egress?: EgressPolicy } = {}) {
  const key = SecretKey.generate();
  const logged: object[] = [];
  const write = (fields: object) => void logged.push(fields);
  const log = { debug: write, info: write, warn: write, error: write };
  const bridge = await startBridge({
    host: '127.0.0.1',
    port: 0,
    key,
    commands: true,
    dataDir: scratchFile(),
    idleMs: 60_000,
    log,
    ...options,
  });
  const bridges = new Bridges([bridge.url], key, options.egress ?? { allow: ['127.0.0.1'], services: [] });
  onTestFinished(async () => {
    await bridge.close();
    await bridges.close();
  });

  const client = (target: Target, ticket: Partial<Ticket> = {}, capabilities?: ClientCapabilities) =>
    clientOf(
      bridges.routeTo({ tenantId: 'acme', serverId: 'one', revision: 1, holder: 'ada', target, ...ticket }),
      capabilities,
    );
  return { ...bridge, logged, client };
}

function clientOf(route: Route, capabilities: ClientCapabilities | undefined) {
  async function request(method: string, params: JsonObject = {}, options: ExchangeOptions = {}) {
    const { reply } = await exchange(route, method, params, { capabilities, ...options });
    if (reply.error) throw Object.assign(new Error(reply.error.message), reply.error);
    return reply.result;
  }
  const call = (name: string, args: JsonObject = {}, options?: ExchangeOptions) =>
    request('tools/call', { name, arguments: args }, options);

  /** Resolves at the first notification, with the request still open. */
  async function open(method: string, params: JsonObject) {
    const heard: RpcNotification[] = [];
    const cancellation = new AbortController();
    let outcome!: Promise<JsonObject>;
    await new Promise((resolve, reject) => {
      const onNotification = (notification: RpcNotification) => resolve(heard.push(notification));
      outcome = request(method, params, { signal: cancellation.signal, progress: true, onNotification });
      outcome.catch(reject);
    });
    const changes = () => heard.filter((each) => each.method === 'notifications/tools/list_changed').length;
    return { heard, changes, outcome, cancel: () => cancellation.abort() };
  }

  return {
    route,
    request,
    call,
    open,
    pid: async () => (await call('pid')).pid as number,
    hold: () => open('tools/call', { name: 'hold' }),
    listen: () => open('subscriptions/listen', { notifications: { toolsListChanged: true } }),
  };
}

/** A zombie has ended, though a container's first process may never collect it. */
export function isRunning(pid: unknown): boolean {
  const { stdout, error } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  if (!error) return /^\s*[^Z\s]/.test(stdout);
  try {
    return !readFileSync(`/proc/${String(pid)}/stat`, 'utf8').includes(') Z');
  } catch {
    return false;
  }
}

export function untilEnded(pid: unknown): Promise<void> {
  return expect.poll(() => isRunning(pid)).toBe(false);
}

export function scratchFile(): string {
  const folder = mkdtempSync(join(tmpdir(), 'sluice-bridge-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, 'file');
}

/** The scripted server notes its process id in `STARTS_FILE` as it starts. */
export function startsFile() {
  const path = scratchFile();
  const pids = () => readFileSync(path, { encoding: 'utf8', flag: 'a+' }).split('\n').filter(Boolean);
  return { env: { STARTS_FILE: path }, pids };
}
