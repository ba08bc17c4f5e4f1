import type { LargeGateway } from '@sluice/gateway';
import { extend } from '@sluice/protocol';
import type { Totals } from '@sluice/telemetry';
import type { Installation } from '../resources/installation.ts';
import { startHttpThread, type ThreadMethods } from './start-http-thread.ts';

/** Its budget for bytes in flight is this part of the first gateway's. */
const BUDGET_SHARE = 1 / 4;

export function startLargeGateway(installation: Installation, totals: Totals): LargeGateway {
  const settings = extend(installation.settings, { inFlightBytes: installation.settings.inFlightBytes * BUDGET_SHARE });
  const thread = startHttpThread({ app: 'gateway', installation: { ...installation, settings } });
  const endCounting = totals.include(thread.peer.remote<ThreadMethods>().samples);
  return { ...thread, close: async () => endCounting(await thread.close()) };
}
