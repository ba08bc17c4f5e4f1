import { MasterKeys, type WrappedKey } from '@sluice/secrets';
import { OPERATOR_TENANT } from '@sluice/tenants';
import type pg from 'pg';
import type { Configuration } from './configuration.ts';
import { MasterKeyFiles } from './master-key-files.ts';

export function givenMasterKeys({ masterKey, previousMasterKey }: Configuration): MasterKeys | undefined {
  return masterKey && new MasterKeys(masterKey, previousMasterKey);
}

/** Unlike `serve`, this function makes no key where there is none. */
export async function keptMasterKeys(dataDir: string): Promise<MasterKeys | undefined> {
  const files = new MasterKeyFiles(dataDir);
  if (!(await files.exists())) return undefined;
  const { current, previous } = await files.read();
  return new MasterKeys(current, previous);
}

/** Only the right master key opens this wrapped key, which does not exist until Sluice has first served. */
export async function operatorDataKey(client: pg.Client): Promise<WrappedKey | undefined> {
  const sql = 'SELECT id, data_key AS "dataKey" FROM tenants WHERE id = $1';
  return (await client.query<WrappedKey>(sql, [OPERATOR_TENANT.id])).rows[0];
}
