import { tool } from '@sluice/testing';
import { expect, it } from 'vitest';
import { expectSound, expectText, useConsole } from './browser.ts';

const { stack, signIn } = useConsole();
const DESTRUCTIVE = ['click', 'navigate', 'press_key'];
const tools = [
  tool('snapshot', { annotations: { readOnlyHint: true } }),
  ...DESTRUCTIVE.map((name) => tool(name, { annotations: { destructiveHint: true } })),
];
const NAMED = ['up/*', ...DESTRUCTIVE.map((name) => `up/${name}`)];

async function setUp() {
  const [tenant, upstream] = await Promise.all([stack.tenant(), stack.upstream({ tools })]);
  await tenant.addServer('up', { url: upstream.url });
  const grantsOf = async (role) => (await tenant.admin.get(`roles/${role}`)).grants;
  return {
    tenant,
    admin: tenant.admin,
    grantsOf,
    open: (path) => signIn(tenant.admin.token, `/t/${tenant.name}/${path}`),
  };
}

async function grantTheRest(page) {
  await page.getByRole('button', { name: 'Grant these 3 too' }).click();
  await page.getByText('reaches 1 of 4 tools').waitFor({ state: 'hidden' });
}

it("says in a role's editor what a wildcard misses, and adds it to the same grant", async () => {
  const { admin, grantsOf, open } = await setUp();
  await admin.put('roles/surfer', { grants: [{ tools: ['up/*'], approval: true }] });
  const page = await open('access/roles/surfer');
  await expectText(page, 'On up, this role reaches 1 of 4 tools');
  await expectText(page, 'The other 3 are destructive');
  await expectSound(page, 'wildcard-role');
  await grantTheRest(page);
  await expectText(page, 'Adds 3 tools');
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect.poll(() => grantsOf('surfer')).toEqual([{ tools: NAMED, approval: true }]);
}, 90_000);

it('offers the rest in the first-run guide, and keeps the key on screen', async () => {
  const { grantsOf, open } = await setUp();
  const page = await open('overview');
  await page.getByRole('button', { name: 'Grant and make a key' }).click();
  await expectText(page, 'On up, first-agent reaches 1 of 4 tools');
  await expectSound(page, 'wildcard-first-run');
  await grantTheRest(page);
  expect(await grantsOf('first-agent')).toEqual([{ tools: NAMED }]);
  await expectText(page, 'This key is not shown again');
}, 90_000);

it('offers the rest on the pages of a server, an endpoint, a scope, a principal and a new key', async () => {
  const { tenant, admin, grantsOf, open } = await setUp();
  await admin.put('roles/surfer', { grants: [{ tools: ['up/*'] }] });
  await admin.put('principals/bot', { kind: 'agent', roles: ['surfer'] });
  await admin.put('endpoints/web', { tools: ['up/*'] });
  await admin.put('scopes/web', { tools: ['up/*'] });
  const page = await open('servers');
  for (const path of [
    'servers/up',
    'access/endpoints/web',
    'access/scopes/web',
    'access/principals/bot',
    'access/keys/_new?principal=bot',
  ]) {
    await page.goto(`/t/${tenant.name}/${path}`);
    await expectText(page, /On up, (the role surfer|bot) reaches 1 of 4 tools/);
  }
  await expectSound(page, 'wildcard-key');

  // Someone else puts another grant first while the page is open.
  const theirs = { tools: ['other/*'] };
  await admin.put('roles/surfer', { grants: [theirs, { tools: ['up/*'], approval: true }] });
  await grantTheRest(page);
  expect(await grantsOf('surfer')).toEqual([theirs, { tools: NAMED, approval: true }]);
}, 90_000);
