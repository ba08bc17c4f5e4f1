import { openLog } from './process/log.ts';
import { Closers } from './resources/closers.ts';
import { openStore } from './resources/open-store.ts';
import { readConfiguration } from './settings/configuration.ts';
import type { Flags } from './settings/flags.ts';

export async function runMigrations(flags: Flags): Promise<void> {
  const configuration = readConfiguration(flags, process.env);
  const log = openLog(configuration.logLevel);
  const closers = new Closers(log);
  try {
    const { applied } = await openStore(configuration, log, closers);
    console.log(applied.length > 0 ? `Applied ${applied.join(', ')}.` : 'The database is up to date.');
  } finally {
    await closers.closeAll();
  }
}
