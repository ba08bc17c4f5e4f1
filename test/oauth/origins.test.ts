import { describe, expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';

const stack = useSharedStack();
const PAGE = 'https://chat.example.com';

describe.concurrent('allowedOrigins', () => {
  it("opens one tenant's MCP URL and registration to a page, for as long as it is listed", async () => {
    const [tenant, other] = await Promise.all([stack.tenant(), stack.tenant()]);
    const allowed = async (url, origin = PAGE) => {
      const headers = { origin, 'access-control-request-method': 'POST' };
      return (await fetch(url, { method: 'OPTIONS', headers })).headers.get('access-control-allow-origin');
    };
    const urls = ({ mcpUrl }) => [mcpUrl, `${mcpUrl.replace('/mcp/', '/oauth/')}/register`];
    const answers = (of, origin) => Promise.all(urls(of).map((url) => allowed(url, origin)));

    await tenant.admin.put('config', { settings: { allowedOrigins: [PAGE] } });
    expect([await answers(tenant), await answers(other), await answers(tenant, `${PAGE}:8443`)]).toEqual([
      [PAGE, PAGE],
      [null, null],
      [null, null],
    ]);
    expect((await fetch(tenant.mcpUrl, { method: 'POST', headers: { origin: PAGE } })).status).toBe(401);

    await tenant.admin.put('settings', {});
    expect((await fetch(tenant.mcpUrl, { method: 'POST', headers: { origin: PAGE } })).status).toBe(403);
  });

  it('takes only what a browser would send', async () => {
    const { admin } = await stack.tenant();
    const statusOf = async (origin) => (await admin.send('PUT', 'settings', { allowedOrigins: [origin] })).status;
    const wrong = ['*', 'null', 'chat.example.com', 'https://*.example.com', `${PAGE}/`, `${PAGE}:443`, 'file://'];
    for (const origin of wrong) expect(await statusOf(origin), origin).toBe(400);
    for (const origin of ['http://localhost:6274', 'chrome-extension://abc']) expect(await statusOf(origin)).toBe(200);
  });
});
