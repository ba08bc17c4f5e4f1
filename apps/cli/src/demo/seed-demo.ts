import { mkdir, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { NewKey, Page, ProblemBody, Server, Tenant } from '@sluice/contracts';
import type { Settings } from '@sluice/runtime';
import { keepSecret, readIfPresent } from '../settings/data-folder.ts';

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
export async function seedDemo(url: string, { operatorTokens }: Settings, dataDir: string): Promise<Demo> {
  const operatorToken = operatorTokens[0]!.secret;
  const keysFile = join(dataDir, 'demo', 'keys.json');
  const rest = restClient(`${url}/v1/tenants`, operatorToken);
  const { id: tenantId, title } = await rest<Tenant>('GET', `/${DEMO_TENANT}`).catch(() =>
    rest<Tenant>('POST', '', { name: DEMO_TENANT, title: TITLE }),
  );
  const kept = JSON.parse((await readIfPresent(keysFile)) ?? 'null') as Demo | null;
  if (kept?.tenantId === tenantId) return kept;
  if (title !== TITLE) throw new Error(`A tenant "${DEMO_TENANT}" exists that --demo did not make.`);
  // Keys of a tenant that has been deleted, or of another database, open nothing.
  await rm(keysFile, { force: true });

  const inDemo = restClient(`${url}/v1/tenants/${DEMO_TENANT}`, operatorToken);
  for (const [name, server] of Object.entries(await referenceServers(join(dataDir, 'demo')))) {
    await inDemo('PUT', `/servers/${name}`, server);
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

  await untilIndexed(inDemo);
  await keepSecret(keysFile, () => JSON.stringify(demo));
  return demo;
}

async function referenceServers(folder: string): Promise<Record<string, object>> {
  const files = join(folder, 'files');
  await mkdir(files, { recursive: true, mode: 0o700 });
  await writeFile(join(files, 'welcome.txt'), 'This folder is all that the filesystem server can reach.\n');

  const server = (name: string, ...args: string[]) => ({
    command: process.execPath,
    args: [createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-${name}/dist/index.js`), ...args],
    review: 'flagged',
    audited: true,
    shareable: true,
  });
  return {
    everything: { ...server('everything', 'stdio'), description: 'Exercises every feature of MCP.' },
    memory: {
      ...server('memory'),
      env: { MEMORY_FILE_PATH: join(folder, 'memory.jsonl') },
      description: 'A knowledge graph to remember things in.',
    },
    filesystem: { ...server('filesystem', files), description: 'Reads and writes files in a scratch folder.' },
  };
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
