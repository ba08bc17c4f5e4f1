import { Stack, startPostgres } from '@sluice/testing';
import { installClients } from './install.ts';
import { RefusingProxy } from './refusing-proxy.ts';

/** Installs the clients, and starts the shared installation with no way out of the machine. */
export default async function setUp() {
  await installClients();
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
