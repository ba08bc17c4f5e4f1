import { Stack, startPostgres } from '@sluice/testing';

export default async function setUp() {
  const stopPostgres = await startPostgres();
  const shared = new Stack();
  const stop = () => shared.stop().finally(stopPostgres);
  await shared.start().catch((error) => stop().then(() => Promise.reject(error)));
  process.env.SLUICE_TEST_SHARED_STACK = shared.address;
  return stop;
}
