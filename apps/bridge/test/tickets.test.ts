import { LIMITS } from '@sluice/contracts';
import { BRIDGE_FAILURE, RELEASE_METHOD, TICKET_HEADER } from '@sluice/mcp-client';
import { encodeRequest } from '@sluice/protocol';
import { SecretKey } from '@sluice/secrets';
import { describe, expect, it } from 'vitest';
import { SpentTickets } from '../src/http/spent-tickets.ts';
import { scripted, startsFile, testBridge } from './test-bridge.ts';

const BODY = encodeRequest(1, RELEASE_METHOD, {});
const REFUSED = { error: { code: BRIDGE_FAILURE, data: { mayHaveRun: false } } };

async function post(url: URL, body: string, ticket?: string): Promise<unknown> {
  return (await fetch(url, { method: 'POST', body, headers: ticket ? { [TICKET_HEADER]: ticket } : {} })).json();
}

describe('the door of the bridge', () => {
  it('answers health checks without a ticket, and nothing else', async () => {
    const bridge = await testBridge();
    const statusOf = async (path: string) => (await fetch(bridge.url + path)).status;
    expect(await Promise.all(['/healthz', '/readyz', '/mcp'].map(statusOf))).toEqual([200, 200, 404]);
    expect(await post(new URL('/mcp', bridge.url), BODY)).toMatchObject(REFUSED);
  });

  it('takes a ticket once, however it is spelt, and only with its own body', async () => {
    const { route } = (await testBridge()).client(scripted());
    const ticket = route.ticket!(BODY);
    expect(await post(route.url, `${BODY} `, ticket)).toMatchObject(REFUSED);
    expect(await post(route.url, BODY, ticket)).toHaveProperty('result');
    expect(await post(route.url, BODY, ticket)).toMatchObject(REFUSED);
    expect(await post(route.url, BODY, `${ticket}=`)).toMatchObject(REFUSED);
  });

  it('remembers a ticket for longer than it is valid, and not for ever', () => {
    const spent = new SpentTickets();
    const lifeMs = LIMITS.bridgeTicketMs;
    spent.spend('AAAA', 0);
    expect([1.9, 3.8, 5.9].map((lives) => spent.spend('BBBB', lives * lifeMs))).toEqual([true, false, true]);
  });

  it('starts nothing for a ticket under another key, and does not blame the server’s credentials', async () => {
    const starts = startsFile();
    const ada = (await testBridge({ key: SecretKey.generate() })).client(scripted('refuse', starts.env));
    await expect(ada.pid()).rejects.toMatchObject({ reason: 'rejected', mayHaveRun: false });
    expect(starts.pids()).toEqual([]);
  });

  it('takes a large ticket and a request at the limit, and refuses one past it', async () => {
    const env = Object.fromEntries(['A', 'B', 'C'].map((name) => [name, name.repeat(100_000)]));
    const ada = (await testBridge()).client(scripted('refuse', env));
    await ada.call('pid', { text: 'x'.repeat(LIMITS.mcpRequestBytes) });
    const tooLong = ada.call('pid', { text: 'x'.repeat(2 * LIMITS.mcpRequestBytes) });
    await expect(tooLong).rejects.toMatchObject({ reason: 'rejected', mayHaveRun: false });
  });

  it('refuses commands when they are off', async () => {
    const ada = (await testBridge({ commands: false })).client(scripted());
    await expect(ada.pid()).rejects.toMatchObject({ reason: 'rejected', mayHaveRun: false });
    await expect(ada.listen()).rejects.toMatchObject({ reason: 'rejected' });
  });
});
