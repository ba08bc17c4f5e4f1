import { LIMITS } from '@sluice/contracts';
import { UpstreamFailure } from '@sluice/mcp-client';
import type { Instance } from './instance.ts';

/**
 * Makes room for one more among a tenant's instances, or throws. Watching sessions are counted apart: they are never
 * idle, so enough of them would leave no room for any call.
 */
export function makeRoom(instances: Iterable<Instance>, watching: boolean): void {
  const rivals = [...instances].filter((other) => other.watching === watching && (other.busy || !other.retired));
  if (rivals.length < LIMITS.bridgeInstancesPerTenant) return;

  const [leastRecent] = rivals.filter(({ busy }) => !busy).toSorted((a, b) => a.lastUsedMs - b.lastUsedMs);
  if (!leastRecent) {
    const message =
      `All ${LIMITS.bridgeInstancesPerTenant} of this tenant's processes and sessions on the bridge are in use. ` +
      'Try again, or add a bridge.';
    throw new UpstreamFailure('rejected', message, false);
  }
  leastRecent.retire();
}
