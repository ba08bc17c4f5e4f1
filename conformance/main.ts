import { Stack, startPostgres } from '@sluice/testing';
import { report } from './report.ts';
import { startServerLeg } from './server-leg.ts';
import { Suite } from './suite.ts';

/** The suite leaves these unscored. Sluice must pass them all the same. */
const HEADER_SCENARIOS = ['http-header-validation', 'http-custom-header-server-validation'];

const REVISIONS = [
  { revision: '2026-07-28', requiredCount: 37, headerScenarios: HEADER_SCENARIOS },
  { revision: '2025-11-25', requiredCount: 30, headerScenarios: [] },
];

const suite = await Suite.prepare();
const stopPostgres = await startPostgres();
const stack = new Stack();
stack.own(suite);
const stop = () => stack.stop().finally(stopPostgres);
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void stop().finally(() => process.exit(130)));

try {
  const url = await startServerLeg(await stack.start());
  for (const expected of REVISIONS) {
    const run = await suite.run('server', expected.revision, ['--url', url]);
    if (!report(run, expected)) process.exitCode = 1;
  }
  console.log(`Every check is in ${suite.folder}`);
} finally {
  await stop();
}
