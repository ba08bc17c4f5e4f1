import type { Stack } from '@sluice/testing';
import { startFixture } from './fixture/fixture.ts';
import { startKeyProxy } from './key-proxy.ts';

/** Puts Sluice in front of the fixture, under the fixture's own names, and returns the URL for the suite. */
export async function startServerLeg(stack: Stack): Promise<string> {
  const fixture = stack.own(await startFixture());
  const tenant = await stack.tenant();
  const server = await tenant.addServer('fixture', { url: fixture.url, sampling: true, roots: true });
  if (server.status !== 'ready') throw new Error(`The fixture was not indexed: ${JSON.stringify(server)}`);

  await tenant.admin.put('endpoints/plain', { tools: ['*'], prefix: false, collapse: 'never' });
  // A wildcard leaves out destructive tools unless it names that effect, and a scenario calls `confirm_delete`.
  const grants = [{ tools: ['*'], effects: ['read', 'write', 'destructive'] }];
  const agent = await tenant.agent({ grants, resources: ['*'], prompts: ['*'] });
  return stack.own(await startKeyProxy(`${tenant.mcpUrl}/plain`, agent.key)).url;
}
