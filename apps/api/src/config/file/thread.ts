import { parentPort, workerData } from 'node:worker_threads';
import { Problem } from '@sluice/contracts';
import { YAML_JOBS } from './yaml-jobs.ts';

const { name, args } = workerData as { name: keyof typeof YAML_JOBS; args: [never, never] };
try {
  parentPort!.postMessage({ value: YAML_JOBS[name](...args) }, []);
} catch (error) {
  if (!(error instanceof Problem)) throw error;
  parentPort!.postMessage({ problem: error.toJSON() }, []);
}
