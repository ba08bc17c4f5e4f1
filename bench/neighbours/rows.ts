import { setTimeout as sleep } from 'node:timers/promises';
import { addPrincipals, keepWriting } from '../lib/many-principals.ts';
import { OPTIONS } from '../lib/options.ts';
import type { NoisyServerSpec } from '../programs/noisy-server.ts';
import type { Noise, NoisyTenant } from './noisy-tenant.ts';
import { type Payload, rowsJson } from './payloads.ts';

export interface Row {
  /** What the quiet tenant is beside, at full size. */
  readonly title: string;
  /** The quiet tenant calls a stdio server, and so shares the bridge too. */
  readonly bridged?: boolean;
  /** These rows share one tenant, since listing its catalog takes long. */
  readonly sharesCatalog?: boolean;
  /** Sluice is right to serve none of this noise. */
  readonly isFault?: boolean;
  prepare(noisy: NoisyTenant): Promise<Noise>;
}

const scaled = (amount: number) => Math.ceil(amount * OPTIONS.scale);
const megabytes = (count: number, kind: Payload['kind'] = 'structured') => ({ kind, bytes: scaled(count * 1e6) });

const NOISE_SECONDS = 5;
const CATALOG = { catalog: { tools: scaled(20_000), descriptionLength: 300 } };
const NO_PROGRESS = { notifications: 0, bytesEach: 0 };
const LOG_LINE = '{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"Working."}}\n';
const SCRIPT = `const sizes = await Promise.all(Array.from({ length: 24 }, async () => (await tools.noisy.get({})).length));
console.log(sizes.length);`;

function calls(title: string, spec: NoisyServerSpec, atOnce = 1): Row {
  return { title, prepare: (noisy) => noisy.serve(spec).then(() => noisy.calls({ atOnce })) };
}

function maskedProgress(title: string, notifications: number): Row {
  return {
    title,
    async prepare(noisy) {
      await noisy.tenant.operator.put('settings', { maskInResults: ['credential', 'email', 'phone', 'card'] });
      await noisy.serve({ stream: { notifications, bytesEach: scaled(10e6 / notifications) } });
      return noisy.calls();
    },
  };
}

function flood(title: string, text: string, isFault = false): Row {
  return {
    title,
    bridged: true,
    isFault,
    async prepare(noisy) {
      await noisy.serveStdio({ flood: { text, seconds: NOISE_SECONDS } });
      const call = await noisy.calls();
      return async () => {
        const answers = await call();
        // The worker looks at a server a moment after a call to it has failed.
        await sleep(2000);
        return [...answers, { outcome: `server ${(await noisy.server()).status}` }];
      };
    },
  };
}

function onCatalog(title: string, prepare: Row['prepare']): Row {
  return { title, sharesCatalog: true, prepare: (noisy) => noisy.serve(CATALOG).then(() => prepare(noisy)) };
}

export const ROWS: Readonly<Record<string, Row>> = {
  'result-10': calls('One structured result of 10 MB', { result: megabytes(10) }),
  'result-40': calls('One structured result of 40 MB', { result: megabytes(40) }),
  image: calls('One image of 40 MB', { result: megabytes(40, 'image') }),
  'five-40': calls('Five results of 40 MB at once', { result: megabytes(40) }, 5),
  streams: calls('Five of 40 MB as event streams', { result: megabytes(40), stream: NO_PROGRESS }, 5),
  'fifty-20': calls('50 results of 20 MB at once', { result: megabytes(20) }, 50),
  'hundred-40': calls('100 results of 40 MB at once', { result: megabytes(40) }, 100),
  arguments: {
    title: '8 MB of arguments',
    async prepare(noisy) {
      await noisy.serve({});
      return noisy.calls({}, 'noisy__get', `{"rows":${rowsJson(scaled(7.99e6))}}`);
    },
  },
  progress: maskedProgress('Masking 10 MB of progress in one notification', 1),
  'progress-many': maskedProgress('Masking 10 MB of progress in 100 notifications', 100),
  script: {
    title: 'A script that makes 24 calls of 10 MB',
    async prepare(noisy) {
      await noisy.serve({ result: megabytes(10, 'text') });
      return noisy.calls({}, 'run_code', JSON.stringify({ code: SCRIPT }));
    },
  },
  scan: {
    title: 'Scanning six descriptions of 500 KB',
    prepare: (noisy) => noisy.listing({ catalog: { tools: 6, descriptionLength: scaled(500_000) } }),
  },
  'stdio-result': {
    title: 'A result of 40 MB from a stdio server',
    bridged: true,
    prepare: (noisy) => noisy.serveStdio({ result: megabytes(40) }).then(() => noisy.calls()),
  },
  'stdio-logs': flood('A stdio server that floods its output with logs', LOG_LINE),
  'stdio-junk': flood('A stdio server that floods it with lines that are no JSON', 'Working.\n', true),
  'stdio-line': flood('A stdio server that never ends a line', 'Working. ', true),
  writes: {
    title: 'Five writes a second in a tenant of 10,000 principals, with 8 callers',
    async prepare(noisy) {
      await addPrincipals(noisy.stack, noisy.tenant, Math.max(100, scaled(10_000)));
      await noisy.serve({});
      const call = await noisy.calls({ atOnce: 8, seconds: NOISE_SECONDS });
      return async () => {
        const [answers, statuses] = await Promise.all([call(), keepWriting(noisy.tenant, NOISE_SECONDS)]);
        return [...answers, ...statuses.map((status) => ({ outcome: status < 300 ? 'written' : `write ${status}` }))];
      };
    },
  },
  listing: { title: 'Listing 20,000 tools', sharesCatalog: true, prepare: (noisy) => noisy.listing(CATALOG) },
  'first-call': onCatalog('The first call of a tenant with 20,000 tools', (noisy) => noisy.calls()),
  'first-search': onCatalog('The first search of 20,000 tools', async (noisy) => {
    await noisy.agent.call('noisy__get');
    return noisy.calls({}, 'search_tools', '{"query":"refund a customer payment"}');
  }),
  batches: onCatalog('Batches of 50 lists of 20,000 tools', (noisy) => noisy.lists({ atOnce: 2, seconds: 2 }, 50)),
  stalled: onCatalog("200 clients that ask for that list and don't read", (noisy) =>
    noisy.lists({ atOnce: 200, stallSeconds: NOISE_SECONDS }),
  ),
};
