import { referenceServer } from '@sluice/testing';
import { expect, it } from 'vitest';
import { expectSound, expectText, useConsole } from './browser.ts';

const { stack, signIn } = useConsole();

it('previews a file, asks for its placeholder, and imports it', async () => {
  const [tenant, { url }] = await Promise.all([stack.tenant(), stack.upstream()]);
  const page = await signIn(tenant.admin.token, `/t/${tenant.name}/servers`);
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  await page.getByRole('link', { name: 'Import' }).click();
  await page.getByRole('textbox', { name: 'Configuration' }).fill(`"pasted": {"url": "${url}"}`);
  await press('Preview');
  await expectText(page, 'Import 1 server');

  const file = {
    inputs: [{ id: 'token', description: 'Wiki token' }],
    servers: {
      'Team Wiki': { url, headers: { 'X-Key': '${input:token}' } },
      mail: { url },
      memory: referenceServer('memory'),
      old: { url, disabled: true },
    },
  };
  const buffer = Buffer.from(`\uFEFF${JSON.stringify(file, null, 2)}`, 'utf16le');
  await page.locator('input[type=file]').setInputFiles({ name: 'mcp.json', mimeType: 'application/json', buffer });
  await page.getByRole('region', { name: 'Preview' }).waitFor({ state: 'detached' });
  await press('Preview');
  await expectText(page, 'Needs a value');
  await expectSound(page, 'import-preview');
  expect(await tenant.admin.all('servers')).toEqual([]);

  await page.getByLabel('token', { exact: true }).fill('hush');
  await press('Import 2 servers');
  await expectText(page, 'See the servers');
  await expectSound(page, 'import-result');
  expect(await tenant.admin.all('servers')).toMatchObject([
    { name: 'mail' },
    { name: 'team-wiki', secretNames: ['X-Key'] },
  ]);
});
