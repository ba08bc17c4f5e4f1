import { setTimeout as sleep } from 'node:timers/promises';
import { ClusterError } from './errors/cluster-error.ts';
import { listProcesses, type RunningProcess } from './processes/process-table.ts';

const TIMEOUT_MS = 60_000;
const POLL_MS = 25;

/**
 * Ends what a killed Sluice or a killed server left running. The caller holds the folder's lock, so none of it is in use.
 *
 * Processes are known by the cluster's name in their command line. The id in postmaster.pid is not to be trusted: it
 * may have passed to a stranger or, in a copied folder, belong to the original's server.
 */
export async function stopOrphans(clusterName: string): Promise<void> {
  const server = new RegExp(`^/.*/postgres .*-c cluster_name=${clusterName}( |$)`);
  const backend = new RegExp(`^postgres: ${clusterName}: `);
  await stopAll(server, 'SIGINT');
  // A busy backend doesn't notice that its server died, and its hold on the shared memory bars a new one.
  await stopAll(backend, 'SIGQUIT');
}

async function stopAll(command: RegExp, signal: NodeJS.Signals): Promise<void> {
  const find = async (): Promise<RunningProcess[]> =>
    (await listProcesses()).filter((running) => command.test(running.command));
  const deadline = Date.now() + TIMEOUT_MS;

  for (let orphans = await find(); orphans.length > 0; orphans = await find()) {
    const unreachable = orphans.filter(({ pid }) => !trySignal(pid, signal));
    if (unreachable.length > 0 || Date.now() > deadline) {
      const pids = orphans.map(({ pid }) => pid).join(', ');
      throw new ClusterError(
        'cluster.start_failed',
        `PostgreSQL from an earlier run (process ${pids}) does not stop. End it, then start Sluice again.`,
      );
    }
    await sleep(POLL_MS);
  }
}

function trySignal(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, signal);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
