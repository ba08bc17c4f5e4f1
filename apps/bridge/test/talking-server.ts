import type { ExchangeOptions, Ticket } from '@sluice/mcp-client';
import { ALL_CAPABILITIES, asObject, type JsonObject } from '@sluice/protocol';
import { fixture, node, type testBridge } from './test-bridge.ts';

/** A client of the talking server, which declares every capability unless told otherwise. */
export function talker(bridge: Awaited<ReturnType<typeof testBridge>>, ticket: Partial<Ticket> = {}, era = 'legacy') {
  const client = bridge.client(node([fixture('talking-server.mjs'), era]), ticket, ALL_CAPABILITIES);
  const seen = async () => (await client.call('seen')).seen as JsonObject[];
  return {
    ...client,
    seen,
    /** The params of each such message that the server got. */
    got: async (method: string) =>
      (await seen()).filter((message) => message.method === method).map(({ params }) => asObject(params)),
    retry: ({ requestState }: JsonObject, inputResponses: JsonObject, options?: ExchangeOptions) =>
      client.request('tools/call', { name: 'ask', requestState, inputResponses }, options),
  };
}
