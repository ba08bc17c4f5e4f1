import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { KEY_FILES } from '../backup/manifest.ts';
import type { Configuration } from '../settings/configuration.ts';
import { type Check, failure, ok, warning } from './check.ts';

const OLDEST_NODE = '20.19';
const OTHERS = 0o077;

export function checkNode(version: string): Check {
  return version.localeCompare(OLDEST_NODE, 'en', { numeric: true }) >= 0
    ? ok('node', version)
    : failure('node', `${version} is too old.`, `Install Node ${OLDEST_NODE} or later.`);
}

/** Finds the combinations of settings that `serve` would refuse, although each is well formed. */
export function checkSettings({ databaseUrl, masterKey, previousMasterKey, bridgeUrls, bridgeKey }: Configuration) {
  if (databaseUrl && !masterKey)
    return failure('settings', 'DATABASE_URL is set without a master key.', 'Set SLUICE_MASTER_KEY.');
  if (bridgeUrls.length > 0 && !bridgeKey)
    return failure('settings', 'SLUICE_BRIDGE_URL is set without a key.', "Set SLUICE_BRIDGE_KEY to the bridges' own.");
  if (previousMasterKey)
    return warning('settings', 'Two master keys are set.', 'Run sluice rotate-key, then unset the previous one.');
  return ok('settings', 'Valid.');
}

export async function checkDataFolder({ dataDir, databaseUrl }: Configuration): Promise<Check> {
  const folder = await stat(dataDir).catch((error: NodeJS.ErrnoException) => error);
  if (folder instanceof Error) {
    if (folder.code !== 'ENOENT') return failure('data-folder', folder.message, 'Run this as the user of Sluice.');
    return databaseUrl
      ? ok('data-folder', 'None, and none is needed.')
      : failure('data-folder', `There is no ${dataDir}.`, 'Name it with --data-dir, or run sluice serve to make it.');
  }
  if (!folder.isDirectory()) return failure('data-folder', `${dataDir} is a file.`, 'Name a folder with --data-dir.');

  const exposed: string[] = [];
  for (const path of [...KEY_FILES, 'postgres/password', 'demo/keys.json'].map((name) => join(dataDir, name))) {
    if (((await stat(path).catch(() => undefined))?.mode ?? 0) & OTHERS) exposed.push(path);
  }
  if (exposed.length > 0)
    return failure('data-folder', 'Secrets are open to other users.', `Run chmod 600 ${exposed.join(' ')}`);
  if (folder.mode & OTHERS)
    return warning('data-folder', `${dataDir} is open to other users.`, `Run chmod 700 ${dataDir}`);
  return ok('data-folder', `${dataDir} is its owner's alone.`);
}
