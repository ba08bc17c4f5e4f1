import { lchown, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { ClusterError } from '../errors/cluster-error.ts';
import { runProgram } from './run-program.ts';

export interface Account {
  readonly uid: number;
  readonly gid: number;
}

/** PostgreSQL refuses to run as root, so root lends it another account. Everyone else needs none. */
export async function chooseAccount(dataFolder: string): Promise<Account | undefined> {
  if (process.getuid?.() !== 0) return undefined;

  const owner = await stat(dataFolder).catch(() => undefined);
  if (owner && owner.uid !== 0) return { uid: owner.uid, gid: owner.gid };

  const account = (await lookUp('postgres')) ?? (await lookUp('nobody'));
  if (!account) {
    throw new ClusterError(
      'cluster.no_account',
      'PostgreSQL cannot run as root, and there is no user "postgres" or "nobody". Add one, or run Sluice as another user.',
    );
  }
  // Data that root has copied or restored belongs to root.
  if (owner) await handOver(dataFolder, account);
  return account;
}

/** The folder itself is handed over last, since its owner is the sign that the rest is done. */
export async function handOver(folder: string, { uid, gid }: Account): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    await (entry.isDirectory() ? handOver(path, { uid, gid }) : lchown(path, uid, gid));
  }
  await lchown(folder, uid, gid);
}

async function lookUp(user: string): Promise<Account | undefined> {
  try {
    const [uid, gid] = await Promise.all([runProgram('id', ['-u', user]), runProgram('id', ['-g', user])]);
    return { uid: Number(uid), gid: Number(gid) };
  } catch {
    return undefined;
  }
}
