import { once } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { JobRunner } from '@sluice/scheduling';
import { MasterKeys, SecretKey } from '@sluice/secrets';
import { Sealer } from '@sluice/worker/sealing';
import { logStrays, openLog } from '../process/log.ts';
import type { Installation } from '../resources/installation.ts';

const { database, logLevel, masterKey, previousMasterKey } = workerData as Installation;
const log = openLog(logLevel);
logStrays(log);

const masterKeys = new MasterKeys(new SecretKey(masterKey), previousMasterKey && new SecretKey(previousMasterKey));
const runner = new JobRunner([new Sealer({ ...database, log }, masterKeys)], log);
runner.start();
parentPort!.postMessage('started', []);

await once(parentPort!, 'message');
await runner.stop();
process.exit();
