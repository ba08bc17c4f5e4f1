import { parentPort, workerData } from 'node:worker_threads';
import type { FromThread, ToThread } from '../messages.ts';
import { Printout } from '../printout.ts';
import { newEngine } from './engine.ts';
import { Run } from './run.ts';

const printout = new Printout(workerData as SharedArrayBuffer);
const prepare = async () => new Run(await newEngine(), printout, send);

// Each run has an engine of its own, made while the thread is idle. So not even a flaw in QuickJS shows one run another's data.
let prepared = prepare();

function send(message: FromThread): void {
  parentPort!.postMessage(message, []);
  if (message.type === 'end') prepared = prepare();
}

async function receive(message: ToThread): Promise<void> {
  const run = await prepared;
  if (message.type === 'run') run.start(message.source);
  else run.answer(message.id, message.answer);
}

parentPort!.on('message', (message: ToThread) => void receive(message));
