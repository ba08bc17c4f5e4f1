import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Agent, freePort, Rest, SluiceProcess, type Stack, until } from '@sluice/testing';
import { scratchFolder } from '../cli/run-sluice.ts';
import { Program } from './program.ts';

// Debian keeps it off an ordinary user's PATH.
const NGINX = existsSync('/usr/sbin/nginx') ? '/usr/sbin/nginx' : 'nginx';

const newKey = () => randomBytes(32).toString('base64');

export interface TopologyOptions {
  readonly databaseUrl: string;
  readonly redisUrl?: string;
  /** This is the last release's command, if the processes are not to run this checkout's. */
  readonly bin?: string;
}

export type Topology = Awaited<ReturnType<typeof startTopology>>;

/** The services of docker-compose.yml, as processes on loopback. The stack's operator comes through the proxy. */
export async function startTopology(stack: Stack, { databaseUrl, redisUrl, bin }: TopologyOptions) {
  const folder = await scratchFolder(stack);
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;

  const app = async (name: string, env: NodeJS.ProcessEnv) =>
    stack.own(new SluiceProcess(await freePort(), ['--only', name], env, bin));
  const forBridge = { SLUICE_BRIDGE_KEY: newKey(), SLUICE_COMMANDS: 'on', SLUICE_DATA_DIR: join(folder, 'data') };
  const bridge = await app('bridge', forBridge);
  const env = {
    ...forBridge,
    DATABASE_URL: databaseUrl,
    REDIS_URL: redisUrl,
    SLUICE_MASTER_KEY: newKey(),
    SLUICE_OPERATOR_TOKEN: newKey(),
    SLUICE_PUBLIC_URL: url,
    SLUICE_BRIDGE_URL: bridge.url,
    SLUICE_TRUSTED_PROXIES: '127.0.0.1',
  };
  const api = await app('api', env);
  const worker = await app('worker', env);
  const gateways = [await app('gateway', env), await app('gateway', env)] as const;
  const apps = [api, ...gateways, worker, bridge];
  await Promise.all(apps.map((each) => each.start()));

  const proxy = await ownProxy(folder, url, {
    '/tmp/': `${folder}/`,
    'listen 8080': `listen 127.0.0.1:${port}`,
    // A reload closes idle connections, and would cut off a client that is just sending on one.
    ...(bin && { 'server_tokens off;': 'server_tokens off; keepalive_timeout 0;' }),
    'api:7420': `127.0.0.1:${api.port}`,
    'gateway-1:7420': `127.0.0.1:${gateways[0].port}`,
    'gateway-2:7420': `127.0.0.1:${gateways[1].port}`,
  });
  await stack.own(proxy.program).start();
  stack.operator = new Rest(`${url}/v1`, env.SLUICE_OPERATOR_TOKEN);

  /** The same agent, past the proxy, on the first gateway and on the second. */
  const onEachGateway = (agent: Agent) =>
    gateways.map((gateway) => agent.at(agent.url.replace(url, gateway.url))) as [Agent, Agent];
  const addBridge = async () => stack.own(new SluiceProcess(await freePort(), ['--only', 'bridge'], forBridge)).start();

  /** Keeps the proxy from sending to a gateway while something is done to it, as a load balancer that probes would. */
  async function outOfRotation(gateway: SluiceProcess, work: () => Promise<void>): Promise<void> {
    const server = `server 127.0.0.1:${gateway.port} `;
    await proxy.reload((config) => config.replace(server, `${server}down `));
    await work();
    await proxy.reload((config) => config);
  }

  const isRelease = bin !== undefined;
  return { url, folder, isRelease, apps, api, gateways, worker, bridge, onEachGateway, addBridge, outOfRotation };
}

/** Runs the file that is deployed, with other addresses and paths. */
async function ownProxy(folder: string, url: string, substitutions: Record<string, string>) {
  let config = await readFile('deploy/nginx.conf', 'utf8');
  for (const [deployed, here] of Object.entries(substitutions)) {
    if (!config.includes(deployed)) throw new Error(`deploy/nginx.conf no longer has "${deployed}".`);
    config = config.replaceAll(deployed, here);
  }
  const file = join(folder, 'nginx.conf');
  await writeFile(file, config);
  const program = new Program(NGINX, ['-e', 'stderr', '-c', file, '-g', 'daemon off;'], () => isReady(url));

  let generation = 0;
  async function reload(change: (deployed: string) => string): Promise<void> {
    const mark = String(++generation);
    const marked = `location = /generation { return 200 ${mark}; }\n    location /metrics`;
    await writeFile(file, change(config).replace('location /metrics', marked));
    process.kill(program.pid, 'SIGHUP');
    await until('nginx to reload', async () => (await (await fetch(`${url}/generation`)).text()) === mark);
  }
  return { program, reload };
}

export function isReady(url: string): Promise<boolean> {
  return fetch(`${url}/readyz`).then(
    ({ ok }) => ok,
    () => false,
  );
}
