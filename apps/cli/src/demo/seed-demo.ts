import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Log,
  type NewKey,
  type Page,
  type ProblemBody,
  type Server,
  ServerOptions,
  type Tenant,
} from '@sluice/contracts';
import type { Settings } from '@sluice/installation';
import { keepSecret, readIfPresent } from '../settings/data-folder.ts';
import { type ReferenceServer, referenceServers } from './reference-servers.ts';

export const DEMO_TENANT = 'demo';
const TITLE = 'Sluice demo';
const INDEXING_WAIT_MS = 30_000;

export interface Demo {
  readonly tenantId: string;
  readonly adminKey: string;
  readonly agentKey: string;
}

type Rest = <Answer>(method: string, path: string, body?: object) => Promise<Answer>;

/**
 * Makes the demo tenant through the REST API, once. Keys are stored hashed, so the demo keeps its own in the data
 * folder in order to print them at each start. That file is written last: a start that was cut short does it all again.
 */
export async function seedDemo(url: string, { operatorTokens }: Settings, dataDir: string, log: Log): Promise<Demo> {
  const operatorToken = operatorTokens[0]!.secret;
  const keysFile = join(dataDir, 'demo', 'keys.json');
  const rest = restClient(`${url}/v1/tenants`, operatorToken);
  const {
    id: tenantId,
    title,
    suspended,
  } = await rest<Tenant>('GET', `/${DEMO_TENANT}`).catch(() =>
    rest<Tenant>('POST', '', { name: DEMO_TENANT, title: TITLE }),
  );
  const kept = JSON.parse((await readIfPresent(keysFile)) ?? 'null') as Demo | null;
  const inDemo = restClient(`${url}/v1/tenants/${DEMO_TENANT}`, operatorToken);
  const obstacle = await (await import('@sluice/bridge')).hostSandbox.obstacle();
  if (obstacle)
    log.warn({}, `Only Node's permissions confine the demo's servers, and other commands won't run. ${obstacle}`);
  const servers = await referenceServers(join(dataDir, 'demo'), obstacle === undefined);
  if (kept?.tenantId === tenantId) return relaunch(inDemo, servers).then(() => kept);
  if (title !== TITLE) throw new Error(`A tenant "${DEMO_TENANT}" exists that --demo did not make.`);
  // Keys of a tenant that has been deleted, or of another database, open nothing.
  await rm(keysFile, { force: true });

  for (const [name, { description, launch }] of Object.entries(servers)) {
    await inDemo('PUT', `/servers/${name}`, {
      ...launch,
      description,
      review: 'flagged',
      audited: true,
      shareable: true,
    });
  }
  await inDemo('PUT', '/roles/demo-tools', {
    description: 'Every tool, resource and prompt.',
    grants: [{ tools: ['*'] }],
    resources: ['*'],
    prompts: ['*'],
  });
  await inDemo('PUT', '/principals/demo-agent', { kind: 'agent', roles: ['demo-tools'] });
  const newKey = async (principal: string) => (await inDemo<NewKey>('POST', `/principals/${principal}/keys`)).secret;
  const demo = { tenantId, adminKey: await newKey('tenant-admin'), agentKey: await newKey('demo-agent') };

  // The worker lists no server of a tenant that a restore has suspended.
  if (!suspended) await untilIndexed(inDemo);
  await keepSecret(keysFile, () => JSON.stringify(demo));
  return demo;
}

/** The machine may have gained or lost its sandbox, or the folder have moved. What an administrator has set stays. */
async function relaunch(rest: Rest, servers: Record<string, ReferenceServer>): Promise<void> {
  const packageOf = (args: readonly string[] = []) => args[0]?.split('/node_modules/').at(-1);
  for (const [name, { launch }] of Object.entries(servers)) {
    const stored = await rest<Server>('GET', `/servers/${name}`).catch(() => undefined);
    if (packageOf(stored?.args) !== packageOf(launch.args)) continue;
    await rest('PUT', `/servers/${name}`, { ...ServerOptions.parse(stored), ...launch });
  }
}

async function untilIndexed(rest: Rest): Promise<void> {
  const deadlineMs = performance.now() + INDEXING_WAIT_MS;
  while (performance.now() < deadlineMs) {
    const { items } = await rest<Page<Server>>('GET', '/servers');
    if (items.every(({ status }) => status !== 'indexing')) return;
    await sleep(100);
  }
}

function restClient(base: string, token: string): Rest {
  return async <Answer>(method: string, path: string, body?: object) => {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const response = await fetch(base + path, { method, headers, body: JSON.stringify(body) });
    const answer: unknown = await response.json();
    if (!response.ok) throw new Error(`Could not set up the demo: ${(answer as ProblemBody).detail}`);
    return answer as Answer;
  };
}
