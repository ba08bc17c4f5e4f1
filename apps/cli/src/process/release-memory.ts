import { setImmediate as nextTurn } from 'node:timers/promises';

/** Loading the code leaves some 40 MB of garbage, which V8 would keep for as long as the process is idle. */
export async function releaseMemory(): Promise<void> {
  if (!process.features.inspector) return;
  // This inspector session is inside the process, and opens no port.
  const session = new (await import('node:inspector/promises')).Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage');
  await nextTurn();
  session.disconnect();
}
