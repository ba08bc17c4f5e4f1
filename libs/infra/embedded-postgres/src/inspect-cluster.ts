import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DATABASE, readDataVersion, SUPERUSER } from './data-folder.ts';
import { clusterNameOf } from './folder-identity.ts';
import { listProcesses } from './processes/process-table.ts';
import { HOST } from './server.ts';

export type ClusterState =
  | { readonly state: 'running'; readonly url: string }
  /** An `unseen` cluster was never stopped, yet has no process here: it crashed, or it runs in another container. */
  | { readonly state: 'missing' | 'stopped' | 'unseen' };

/** Inspecting changes nothing. The port is from the process table, since a copied postmaster.pid has the original's. */
export async function inspectCluster(folder: string): Promise<ClusterState> {
  const dataFolder = join(folder, 'data');
  if (!existsSync(folder) || (await readDataVersion(dataFolder)) === undefined) return { state: 'missing' };

  const server = new RegExp(`^/.*/postgres .*-c port=(\\d+) -c cluster_name=${await clusterNameOf(folder)}( |$)`);
  const port = (await listProcesses()).map(({ command }) => server.exec(command)?.[1]).find(Boolean);
  if (!port) return { state: existsSync(join(dataFolder, 'postmaster.pid')) ? 'unseen' : 'stopped' };

  const password = (await readFile(join(folder, 'password'), 'utf8')).trim();
  return { state: 'running', url: `postgresql://${SUPERUSER}:${password}@${HOST}:${port}/${DATABASE}` };
}
