import { Agent, ProtectedServer, textOf, textReply, tool, until } from '@sluice/testing';
import { expect, it } from 'vitest';
import { expectSound, expectText, useConsole } from './browser.ts';

const { stack, visit, signIn } = useConsole();
const PASSWORD = 'a long enough password';

/** A person with a password, and a chat that holds a key which they made themselves. */
async function chatOfAda(tenant): Promise<Agent> {
  await tenant.admin.put('roles/member', { grants: [{ tools: ['*'] }], permissions: ['access:write'] });
  await tenant.admin.put('principals/ada', { kind: 'user', roles: ['member'] });
  const secret = new URL((await tenant.admin.post('principals/ada/invitations')).url).hash.slice(1);
  const post = (path: string, body: object, cookie = '') =>
    fetch(`${stack.sluice.url}/v1/${path}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'sluice-console': '1', cookie },
      body: JSON.stringify(body),
    });
  const [cookie] = (await post('session/invitation', { secret, password: PASSWORD })).headers.getSetCookie();
  const key = await post(`tenants/${tenant.name}/principals/ada/keys`, {}, cookie!.split(';')[0]);
  return new Agent(tenant.mcpUrl, (await key.json()).secret);
}

it("follows a chat's link through signing in, connects an account by OAuth, and the call then works", async () => {
  const [tenant, upstream] = await Promise.all([stack.tenant(), ProtectedServer.start()]);
  stack.own(upstream);
  await tenant.addServer('notes', { url: upstream.url });
  const chat = await chatOfAda(tenant);
  const [link] = /http\S+/.exec(textOf(await chat.call('sluice_connect_account', { server: 'notes' })))!;

  const page = await visit(link);
  await page.getByLabel('Name', { exact: true }).fill('ada');
  await page.getByLabel('Password', { exact: true }).fill(PASSWORD);
  await page.keyboard.press('Enter');
  await page.getByLabel('Label').fill('Work notes');
  await expectSound(page, 'connect-link');
  await page.getByRole('button', { name: 'Continue to sign in' }).click();
  await page.getByLabel('Account', { exact: true }).fill('ada');
  await page.getByRole('button', { name: 'Continue', exact: true }).click();
  await expectText(page, 'go back to the chat');
  await expectSound(page, 'connected');
  await expect.poll(async () => textOf(await chat.call('notes__read_notes'))).toBe('notes of ada');

  await page.getByRole('link', { name: '← My accounts' }).click();
  await expectText(page, 'notes · work-notes');
  await expectSound(page, 'my-accounts');
});

it('adds a shared connection, renames it, grants it by name and deletes it', async () => {
  const [tenant, upstream] = await Promise.all([stack.tenant(), stack.upstream({ tools: [tool('search')] })]);
  upstream.scripts['tools/call'] = ({ headers }) => textReply(headers.authorization?.replace('Bearer', 'As'));
  await tenant.addServer('crm', {
    url: upstream.url,
    review: 'flagged',
    identity: { headers: { tenant: 'X-Tenant' } },
  });
  const agent = await tenant.agent();
  const page = await signIn(tenant.admin.token, `/t/${tenant.name}/servers/crm/edit`, { expecting: [409] });
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  const choose = async (label: string, name: string) => {
    await press(`Actions for ${label}`);
    await page.getByRole('menuitem', { name }).click();
  };

  await page.getByLabel('Personal connections').selectOption('Not allowed');
  await page.getByLabel('Header for the principal').fill('X-User');
  await press('Save server');
  await page.getByRole('link', { name: 'Add a shared connection' }).click();
  expect(await tenant.admin.get('servers/crm')).toMatchObject({
    review: 'flagged',
    personalConnections: false,
    identity: { headers: { tenant: 'X-Tenant', principal: 'X-User' } },
  });

  await page.getByLabel('Label').fill('Sales team');
  await page.getByLabel('Header 1 value').fill('Bearer sales');
  await press('Save connection');
  await choose('Sales team', 'Edit');
  await page.getByLabel('Label').fill('Sales');
  await press('Save connection');
  await page.getByRole('table', { name: 'Connections' }).getByText('Connected').waitFor();
  await expectSound(page, 'connections');
  expect(textOf(await agent.call('crm__search'))).toBe('As sales');

  await page.goto(`/t/${tenant.name}/access/roles/${agent.principal}`);
  await page.getByLabel('Only some shared connections').check();
  await page.getByLabel('Shared connections', { exact: true }).first().fill('sales-team');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: /^Save/ }).click();
  const grant = await until('the grant', async () =>
    (await tenant.admin.get(`roles/${agent.principal}`)).grants.find(({ connections }) => connections),
  );
  expect(grant.connections).toEqual(['sales-team']);

  await page.goto(`/t/${tenant.name}/servers/crm`);
  await choose('Sales', 'Delete');
  await press('Delete connection');
  await expectText(page, "use crm with the server's own credentials");
  await press('Go ahead');
  await expectText(page, 'No connections');
});
