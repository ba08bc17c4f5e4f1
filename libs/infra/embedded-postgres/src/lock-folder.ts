import { createHash, randomInt, randomUUID } from 'node:crypto';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ClusterError } from './errors/cluster-error.ts';
import { folderIdentity } from './folder-identity.ts';
import { startTimeOf } from './processes/process-table.ts';

const CLAIM = /^\.lock\.(?<pid>\d+)\.(?<stamp>\w+)\./;
const ATTEMPTS = 5;

/**
 * Takes a folder, made if missing, for this process alone, and returns the function that gives it back.
 *
 * Each contender writes its own claim and then looks for others, so two can't both win, as they can when both
 * replace one stale lock file. Only processes that can see each other are kept apart: not those of two containers.
 */
export async function lockFolder(folder: string): Promise<() => Promise<void>> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const claim = `.lock.${process.pid}.${await stampOf(process.pid, folder)}.${randomUUID()}`;
  const release = (): Promise<void> => rm(join(folder, claim), { force: true });

  for (let attempt = 1; ; attempt++) {
    await writeFile(join(folder, claim), '', { mode: 0o600 });
    const rival = await findRival(folder, claim);
    if (rival === undefined) return release;

    await release();
    if (attempt === ATTEMPTS) {
      throw new ClusterError(
        'folder.locked',
        `Another Sluice (process ${rival}) is using ${folder}. Stop it, or choose another folder with --data-dir.`,
      );
    }
    // Contenders that arrive together all step back; a random pause lets one of them through.
    await sleep(randomInt(10, 100));
  }
}

/** The id of a live process with another claim. Claims of dead ones are cleared on the way. */
async function findRival(folder: string, ownClaim: string): Promise<number | undefined> {
  for (const name of await readdir(folder)) {
    const claim = CLAIM.exec(name)?.groups;
    if (!claim || name === ownClaim) continue;
    const pid = Number(claim.pid);
    if (claim.stamp === (await stampOf(pid, folder))) return pid;
    await rm(join(folder, name), { force: true });
  }
  return undefined;
}

/** The start time tells a process from a later one with its id; the identity voids a claim in a copied folder. */
async function stampOf(pid: number, folder: string): Promise<string> {
  const facts = [await startTimeOf(pid), await folderIdentity(folder)];
  return createHash('sha256').update(JSON.stringify(facts)).digest('hex').slice(0, 16);
}
