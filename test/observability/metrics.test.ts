import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { useSharedStack } from '../use-stack.ts';
import { scrape } from './scrape.ts';

const stack = useSharedStack();
const read = (path) => readFileSync(path, 'utf8');

it('has every metric that the alerts and the dashboard name, and the docs have every metric', async () => {
  const rules = parse(read('deploy/alerts.yaml')).groups.flatMap((group) => group.rules);
  const targets = JSON.parse(read('deploy/grafana-dashboard.json')).panels.flatMap((panel) => panel.targets);
  const { text } = await scrape(stack.sluice);

  for (const { expr } of [...rules, ...targets]) {
    const names = expr.match(/\b(sluice|process|nodejs)_\w+/g);
    expect(names.filter((name) => !new RegExp(`^${name}[{ ]`, 'm').test(text))).toEqual([]);
  }
  const documented = read('docs/observability.md').match(/(?<=^\| `)sluice_\w+/gm);
  expect(text.match(/(?<=^# TYPE )sluice_\w+/gm).toSorted()).toEqual(documented.toSorted());
});

it('names no tenant, principal, server or tool, not even one that a caller makes up', async () => {
  const { tenant, agent } = await stack.tenantWithServer();
  await agent.call('up__echo');
  await agent.call('made_up');
  await agent.request('made_up/method');

  const { text } = await scrape(stack.sluice);
  for (const name of [tenant.name, tenant.id, agent.principal, '"up"', 'echo', 'made_up'])
    expect(text).not.toContain(name);
});

it("answers with the caller's request id if that is sane, and otherwise with a new one", async () => {
  for (const path of ['v1/tenants', 'v1/%zz', 'mcp/nobody', 'healthz', 'oauth/nobody/token']) {
    const idFor = async (id) =>
      (await fetch(`${stack.sluice.url}/${path}`, { headers: { 'x-request-id': id } })).headers.get('x-request-id');
    expect(await idFor('Root=1-abc')).toBe('Root=1-abc');
    for (const odd of ['', 'a "b"', 'x'.repeat(129)]) expect(await idFor(odd)).toMatch(/^[0-9a-f-]{36}$/);
  }
});
