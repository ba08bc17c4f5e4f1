import { Database } from '@sluice/database';
import { MasterKeys } from '@sluice/secrets';
import { rotateMasterKey } from '@sluice/tenants';
import { openLog } from './process/log.ts';
import { Closers } from './resources/closers.ts';
import { openStore } from './resources/open-store.ts';
import { type Configuration, readConfiguration } from './settings/configuration.ts';
import type { Flags } from './settings/flags.ts';
import { type KeyPair, MasterKeyFiles } from './settings/master-key-files.ts';

type Connect = () => Promise<Database>;

export async function rotateKey(flags: Flags): Promise<void> {
  const configuration = readConfiguration(flags, process.env);
  const log = openLog(configuration.logLevel);
  const closers = new Closers(log);
  const connect = async () => closers.own(new Database({ ...(await openStore(configuration, log, closers)), log }));
  try {
    const given = configuration.masterKey ?? configuration.databaseUrl;
    await (given ? rotateGivenKey : rotateKeptKey)(configuration, connect);
  } finally {
    await closers.closeAll();
  }
}

async function rotateGivenKey({ masterKey, previousMasterKey }: Configuration, connect: Connect): Promise<void> {
  if (!masterKey || !previousMasterKey)
    throw new Error('Give the new key as SLUICE_MASTER_KEY, and the one in use as SLUICE_PREVIOUS_MASTER_KEY.');
  if (masterKey.export().equals(previousMasterKey.export()))
    throw new Error('SLUICE_MASTER_KEY and SLUICE_PREVIOUS_MASTER_KEY are the same key.');
  await rotate(await connect(), { current: masterKey, previous: previousMasterKey }, 'SLUICE_PREVIOUS_MASTER_KEY');
  console.log('The database opens with SLUICE_MASTER_KEY alone.');
}

async function rotateKeptKey({ dataDir }: Configuration, connect: Connect): Promise<void> {
  const files = new MasterKeyFiles(dataDir);
  if (!(await files.exists())) throw new Error(`There is no ${files.path}. Name the data folder with --data-dir.`);
  // The store is opened first, since that locks the folder against a running Sluice.
  const database = await connect();
  await rotate(database, await files.beginRotation(), files.path);
  await files.finishRotation();
  console.log(`The new key is in ${files.path}. Back it up.`);
}

async function rotate(database: Database, { current, previous }: KeyPair, oldKeyName: string): Promise<void> {
  const rotation = await rotateMasterKey(database, new MasterKeys(current, previous));
  if (rotation === 'empty') throw new Error('Sluice has never run on this database, so there is nothing to rotate.');
  if (rotation === 'wrong-key')
    throw new Error(`${oldKeyName} is not the master key of this database. The database was not changed.`);
  console.log(
    rotation === 'done-already'
      ? 'The database was under that key already.'
      : `Rotated the master key. Tenants: ${rotation.tenants}.`,
  );
}
