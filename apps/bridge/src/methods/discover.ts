import { UPSTREAM_META } from '@sluice/mcp-client';
import { MODERN_VERSION, type Reply } from '@sluice/protocol';
import type { Instance } from '../instances/instance.ts';

export async function discover(instance: Instance): Promise<Reply> {
  const { channel, protocolVersion, capabilities, instructions } = await instance.ready;
  return {
    result: {
      resultType: 'complete',
      supportedVersions: [MODERN_VERSION],
      capabilities,
      instructions,
      ttlMs: 0,
      cacheScope: 'private',
      _meta: { [UPSTREAM_META]: { transport: channel.transport, protocolVersion, warnings: channel.warnings } },
    },
  };
}
