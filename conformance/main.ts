import { Stack, startPostgres } from '@sluice/testing';
import { startClientLeg } from './client-leg.ts';
import { report } from './report.ts';
import { startServerLeg } from './server-leg.ts';
import { Suite } from './suite.ts';

const HEADER_SCENARIOS = ['http-header-validation', 'http-custom-header-server-validation'];
const UNSCORED_CLIENT_SCENARIOS = [
  'auth/client-credentials-jwt',
  'auth/client-credentials-basic',
  'auth/enterprise-managed-authorization',
  'auth/dpop',
  'auth/dpop-nonce',
  'auth/wif-jwt-bearer',
  'json-schema-2020-12-preservation',
];

const AS_SERVER = [
  { revision: '2026-07-28', requiredCount: 37, alsoGated: HEADER_SCENARIOS },
  { revision: '2025-11-25', requiredCount: 30, alsoGated: [] },
];
const AS_CLIENT = [
  { revision: '2026-07-28', requiredCount: 32, alsoGated: UNSCORED_CLIENT_SCENARIOS },
  { revision: '2025-11-25', requiredCount: 18, alsoGated: UNSCORED_CLIENT_SCENARIOS },
];

const [only] = process.argv.slice(2);
if (only !== undefined && only !== 'server' && only !== 'client') throw new Error('Give server, client or nothing.');

const suite = await Suite.prepare();
const stopPostgres = await startPostgres();
const stack = new Stack();
stack.own(suite);
const stop = () => stack.stop().finally(stopPostgres);
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void stop().finally(() => process.exit(130)));

try {
  if (only !== 'client') {
    const url = await startServerLeg(await stack.own(new Stack()).start());
    for (const expected of AS_SERVER) {
      if (!report(await suite.run('server', expected.revision, ['--url', url]), expected)) process.exitCode = 1;
    }
  }
  if (only !== 'server') {
    const { options, env } = await startClientLeg(stack.own(new Stack()));
    for (const expected of AS_CLIENT) {
      if (!report(await suite.run('client', expected.revision, options, env), expected)) process.exitCode = 1;
    }
  }
  console.log(`Every check is in ${suite.folder}`);
} finally {
  await stop();
}
