import { runProgram } from '../processes/run-program.ts';
import { findOnPath } from './installed.ts';
import { OLDEST_MAJOR, type Source } from './source.ts';

const CLIENTS = ['micromamba', 'mamba', 'conda'];
// A folder stays with its major version for good, so a new one must not land on a beta.
const NEWEST_MAJOR = 18;
const TIMEOUT_MS = 900_000;

export const condaForge: Source = {
  name: 'conda-forge',
  binPath: 'bin',

  offers: async () => (await findClient()) !== undefined,

  async install(folder, major) {
    const client = await findClient();
    if (!client) throw new Error(`none of ${CLIENTS.join(', ')} is on PATH`);
    const spec = `postgresql>=${major ?? OLDEST_MAJOR},<${(major ?? NEWEST_MAJOR) + 1}.0a0`;
    const args = ['create', '--yes', '--quiet', '--prefix', folder, '--override-channels', '--channel', 'conda-forge'];
    await runProgram(client, [...args, spec], { timeoutMs: TIMEOUT_MS });
  },
};

async function findClient(): Promise<string | undefined> {
  for (const client of CLIENTS) {
    if ((await findOnPath(client)).length > 0) return client;
  }
  return undefined;
}
