import { execFile } from 'node:child_process';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { query, type Stack, until } from '@sluice/testing';
import { scratchFolder } from '../cli/run-sluice.ts';
import { ownPostgres } from './stores.ts';

/** Starts a streaming standby, which every commit of the primary then waits for, and gives its URL. */
export async function startSynchronousStandby(stack: Stack, primaryUrl: string): Promise<string> {
  const folder = join(await scratchFolder(stack), 'standby');
  await mkdir(folder);
  await writeFile(join(folder, 'password'), new URL(primaryUrl).password);
  const [bin] = await query<{ setting: string }>(primaryUrl, `SELECT setting FROM pg_config WHERE name = 'BINDIR'`);
  const args = ['-d', primaryUrl, '-D', join(folder, 'data'), '--write-recovery-conf', '-c', 'fast', '--no-sync'];
  await promisify(execFile)(join(bin!.setting, 'pg_basebackup'), args);
  const { url } = stack.own(await ownPostgres(folder));

  await reconfigure(primaryUrl, 'synchronous_standby_names', '*');
  const isSynchronous = `SELECT FROM pg_stat_replication WHERE sync_state = 'sync'`;
  await until('the standby', async () => (await query(primaryUrl, isSynchronous)).length === 1);
  return url;
}

/** Changes a setting of a running server, for the sessions that are open too. */
export async function reconfigure(url: string, name: string, value: string): Promise<void> {
  await query(url, `ALTER SYSTEM SET ${name} = '${value}'`);
  await query(url, 'SELECT pg_reload_conf()');
}
