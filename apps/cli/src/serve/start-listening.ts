import type { Log } from '@sluice/contracts';
import type { HopAddress } from '@sluice/ipc';
import type { Closers } from '../resources/closers.ts';
import type { Installation } from '../resources/installation.ts';
import type { Configuration } from '../settings/configuration.ts';

/** Serves the port on this thread, or by a process for each of several gateways. Returns what turns `/readyz` to 200. */
export async function startListening(
  { apps, host, port, trustedProxies, drainDelayMs, gateways }: Configuration,
  installation: Installation,
  { log, closers, api }: { log: Log; closers: Closers; api: Promise<HopAddress> | undefined },
): Promise<() => void> {
  const listening = { apps, host, port, trustedProxies, drainDelayMs };
  if (gateways === 1 || !apps.has('gateway'))
    return (await import('../http/start-http.ts')).startHttp(listening, installation, { log, closers, api });

  const { GatewayProcesses } = await import('../gateways/gateway-processes.ts');
  const settings = { listening, installation, api: await api };
  return closers.own(new GatewayProcesses(settings, log)).start(gateways);
}
