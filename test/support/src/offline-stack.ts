import { RefusingProxy } from './refusing-proxy.ts';
import { Stack } from './stack.ts';
import { startPostgres } from './start-postgres.ts';

/** Starts a run's shared installation with no way out of the machine, and returns what stops it. */
export async function startOfflineStack(): Promise<() => Promise<void>> {
  const shared = new Stack();
  shared.own({ stop: await startPostgres() });
  try {
    const proxy = await shared.own(new RefusingProxy()).start();
    await shared.start({ env: { ...proxy.env, SLUICE_PROXY_RESOLVES: 'on' } });
  } catch (error) {
    await shared.stop();
    throw error;
  }
  process.env.SLUICE_TEST_SHARED_STACK = shared.address;
  return () => shared.stop();
}
