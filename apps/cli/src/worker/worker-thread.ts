import { once } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { NestFactory } from '@nestjs/core';
import { RuntimeModule } from '@sluice/runtime';
import { WorkerModule } from '@sluice/worker';
import { logStrays, openLog } from '../process/log.ts';
import { Closers } from '../resources/closers.ts';
import type { Installation } from '../resources/installation.ts';
import { nestOptions } from '../resources/nest-options.ts';
import { openResources } from '../resources/open-resources.ts';

const installation = workerData as Installation;
const log = openLog(installation.logLevel);
const closers = new Closers(log);
const stopping = once(parentPort!, 'message');
logStrays(log);

try {
  const imports = [RuntimeModule.with(await openResources(installation, log, closers))];
  closers.own(await NestFactory.createApplicationContext({ module: WorkerModule, imports }, nestOptions(log)));
  parentPort!.postMessage('started', []);
  await stopping;
} finally {
  await closers.closeAll();
}
process.exit();
