import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Cluster, startCluster } from '@sluice/embedded-postgres';
import { type Agent, freePort, Rest, SluiceProcess, type Stack, startRedis } from '@sluice/testing';
import { scratchFolder } from '../cli/run-sluice.ts';
import { Program } from './program.ts';

// Debian keeps it off an ordinary user's PATH.
const NGINX = existsSync('/usr/sbin/nginx') ? '/usr/sbin/nginx' : 'nginx';

const newKey = () => randomBytes(32).toString('base64');

export type Topology = Awaited<ReturnType<typeof startTopology>>;

/** The services of docker-compose.yml, as processes on loopback. The stack's operator comes through the proxy. */
export async function startTopology(stack: Stack) {
  const folder = await scratchFolder(stack);
  const postgres = stack.own(await ownPostgres(join(folder, 'postgres')));
  const redis = stack.own(await ownRedis());
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;

  const app = async (name: string, env: NodeJS.ProcessEnv) =>
    stack.own(new SluiceProcess(await freePort(), ['--only', name], env));
  const forBridge = { SLUICE_BRIDGE_KEY: newKey(), SLUICE_COMMANDS: 'on' };
  const bridge = await app('bridge', forBridge);
  const env = {
    ...forBridge,
    DATABASE_URL: postgres.url,
    REDIS_URL: redis.url,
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
    'api:7420': `127.0.0.1:${api.port}`,
    'gateway-1:7420': `127.0.0.1:${gateways[0].port}`,
    'gateway-2:7420': `127.0.0.1:${gateways[1].port}`,
  });
  await stack.own(proxy).start();
  stack.operator = new Rest(`${url}/v1`, env.SLUICE_OPERATOR_TOKEN);

  /** The same agent, past the proxy, on the first gateway and on the second. */
  const onEachGateway = (agent: Agent) =>
    gateways.map((gateway) => agent.at(agent.url.replace(url, gateway.url))) as [Agent, Agent];
  return { url, folder, postgres, redis, apps, gateways, worker, bridge, onEachGateway };
}

async function ownPostgres(folder: string) {
  const options = { folder, port: await freePort() };
  let cluster: Cluster = await startCluster(options);
  return { url: cluster.url, start: async () => (cluster = await startCluster(options)), stop: () => cluster.stop() };
}

/** It saves nothing, so each start is empty. */
async function ownRedis() {
  let redis = await startRedis();
  return { url: redis.url, start: async () => (redis = await startRedis(redis.port)), stop: () => redis.stop() };
}

/** Runs the file that is deployed, with other addresses and paths. */
async function ownProxy(folder: string, url: string, substitutions: Record<string, string>): Promise<Program> {
  let config = await readFile('deploy/nginx.conf', 'utf8');
  for (const [deployed, here] of Object.entries(substitutions)) {
    if (!config.includes(deployed)) throw new Error(`deploy/nginx.conf no longer has "${deployed}".`);
    config = config.replaceAll(deployed, here);
  }
  const file = join(folder, 'nginx.conf');
  await writeFile(file, config);
  return new Program(NGINX, ['-e', 'stderr', '-c', file, '-g', 'daemon off;'], () => isReady(url));
}

export function isReady(url: string): Promise<boolean> {
  return fetch(`${url}/readyz`).then(
    ({ ok }) => ok,
    () => false,
  );
}
