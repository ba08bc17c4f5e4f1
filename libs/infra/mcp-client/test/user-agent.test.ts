import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Egress } from '@sluice/egress';
import { describe, expect, it, onTestFinished } from 'vitest';
import { fetchText, guardedFetch } from '../src/index.ts';

async function mirror() {
  const server = createServer(({ headersDistinct }, response) => response.end(String(headersDistinct['user-agent'])));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const egress = new Egress({ allow: ['127.0.0.1'], services: [] });
  onTestFinished(async () => {
    await egress.close();
    server.close();
  });
  const url = new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  const get = async (headers: Record<string, string>) =>
    (await fetchText({ dispatcher: egress.dispatcher, url, method: 'GET', headers }, 20_000)).text;
  return { egress, url, get };
}

describe('the User-Agent', () => {
  it('names Sluice to servers, sinks and issuers', async () => {
    const { egress, url, get } = await mirror();
    const posted = await egress.dispatcher.request({ origin: url.origin, path: '/', method: 'POST' });
    const fetched = await guardedFetch(egress)(url);
    for (const name of [await get({}), await posted.body.text(), await fetched.text()])
      expect(name).toMatch(/^Sluice\/[\d.]+$/);
  });

  it('is the stored one, if there is one', async () => {
    expect(await (await mirror()).get({ 'User-Agent': 'Acme/1' })).toBe('Acme/1');
  });
});
