import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Agent, codeOf, freePort, type Stack, type Wire } from '@sluice/testing';
import { expect } from 'vitest';
import { startReceiver } from '../sinks/webhook-receiver.ts';
import { Program } from './program.ts';
import type { Topology } from './topology.ts';

const SCRIPT = fileURLToPath(new URL('journaling-server.mjs', import.meta.url));

const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
export const SERVERS = ['stateless', 'bridged'] as const;
export type ServerName = (typeof SERVERS)[number];

export interface Call {
  /** Its argument, which the server writes down, and its trace id, which the record has. */
  readonly mark: string;
  readonly server: ServerName;
  /** `ok`, Sluice's code, or what came instead of a result. */
  readonly ending: string;
  readonly result?: Wire;
}

export type Customer = Awaited<ReturnType<typeof startCustomer>>;

/** A tenant with two servers and a sink of its own, and every call that it has made. */
export async function startCustomer(stack: Stack, { folder, isRelease }: Topology, name: string) {
  const journalOf = (server: ServerName) => join(folder, `${name}-${server}.journal`);
  const port = await freePort();
  const args = [SCRIPT, name, journalOf('stateless'), String(port)];
  const upstream = stack.own(new Program(process.execPath, args, (output) => output.includes('listening')));
  const [tenant, sink] = await Promise.all([stack.tenant(name), startReceiver(stack), upstream.start()]);

  await tenant.admin.put('sinks/siem', { ...sink.spec, fromSeq: 1 });
  const command = { command: process.execPath, args: [SCRIPT, name, journalOf('bridged')] };
  const servers = await Promise.all([
    tenant.addServer('stateless', { url: `http://127.0.0.1:${port}/mcp` }),
    // The last release confines no command. After the upgrade it sees only the paths that it names.
    tenant.addServer('bridged', { ...command, ...(isRelease ? { env: { CHECKOUT } } : { isolation: 'none' }) }),
  ]);
  expect(servers).toMatchObject([{ status: 'ready' }, { status: 'ready' }]);
  const agent = await tenant.agent();
  const calls: Call[] = [];

  async function call(server: ServerName, caller = agent): Promise<Call> {
    const mark = randomBytes(16).toString('hex');
    const made = { mark, server, ...(await send(caller, server, mark)) };
    calls.push(made);
    return made;
  }

  /** What a server has received, and in which process. */
  function journal(server: ServerName): { mark: string; pid: number }[] {
    const lines = readFileSync(journalOf(server), 'utf8').matchAll(/^(\w+) (\d+)\n/gm);
    return [...lines].map(([, mark, pid]) => ({ mark: mark!, pid: Number(pid) }));
  }

  return { tenant, agent, sink, upstream, calls, call, journal };
}

async function send(agent: Agent, server: ServerName, mark: string): Promise<Pick<Call, 'ending' | 'result'>> {
  const _meta = { traceparent: `00-${mark}-${mark.slice(16)}-00` };
  const params = { name: `${server}__note`, arguments: { mark }, _meta };
  const answer = await agent.request('tools/call', params).catch(() => undefined);
  if (!answer) return { ending: 'cut off' };
  const { result, error } = answer.body ?? {};
  if (!result) return { ending: `HTTP ${answer.status} ${error?.data?.code ?? ''}`.trim() };
  return { result, ending: (codeOf(result) as string | undefined) ?? (result.isError ? 'error' : 'ok') };
}
