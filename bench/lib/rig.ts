import { fork } from 'node:child_process';
import { once } from 'node:events';
import { cpus } from 'node:os';
import { clusterUrl, query, Stack, startPostgres } from '@sluice/testing';

/** Runs a benchmark on a real installation and a PostgreSQL of its own, with fsync on, and stops both afterwards. */
export async function withRig(run: (stack: Stack) => Promise<void>): Promise<void> {
  const stopPostgres = await startPostgres();
  const stack = new Stack();
  const stop = () => stack.stop().finally(stopPostgres);
  process.once('SIGINT', () => void stop().finally(() => process.exit(130)));
  try {
    const [postgres] = await query<{ server_version: string }>(clusterUrl(), 'SHOW server_version');
    console.log(
      `${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, PostgreSQL ${postgres?.server_version}`,
    );
    await run(await stack.start());
  } finally {
    await stop();
  }
}

/** Starts one of the benchmark's own servers in a process of its own, and returns its URL. */
export async function startServer(stack: Stack, name: string, ...args: string[]): Promise<string> {
  const child = fork(new URL(`${name}.js`, import.meta.url), args, { execArgv: [] });
  stack.own({ stop: async () => child.kill() && once(child, 'exit') });
  const [url] = (await once(child, 'message')) as [string];
  return url;
}
