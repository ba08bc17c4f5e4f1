import { randomBytes } from 'node:crypto';
import { open, rename } from 'node:fs/promises';
import { join } from 'node:path';
import type { SecretKey } from '@sluice/secrets';
import { Key } from './configuration.ts';
import { keepSecret, readIfPresent } from './data-folder.ts';

export interface KeyPair {
  readonly current: SecretKey;
  readonly previous: SecretKey | undefined;
}

/**
 * The master key of a data folder. A rotation writes `master-key.next`, commits, and renames that to `master-key`.
 * Wherever it is cut off, one of the two opens the database.
 */
export class MasterKeyFiles {
  readonly path: string;
  private readonly nextPath: string;

  constructor(private readonly dataDir: string) {
    this.path = join(dataDir, 'master-key');
    this.nextPath = `${this.path}.next`;
  }

  async exists(): Promise<boolean> {
    return (await readIfPresent(this.path)) !== undefined;
  }

  /** Makes the key if there is none. */
  async read(): Promise<KeyPair> {
    const kept = parse(this.path, await keepSecret(this.path, newKey));
    const next = await readIfPresent(this.nextPath);
    return next === undefined
      ? { current: kept, previous: undefined }
      : { current: parse(this.nextPath, next), previous: kept };
  }

  /** Takes up the key of a rotation that was cut off, since the database may be under it. */
  async beginRotation(): Promise<KeyPair> {
    await keepSecret(this.nextPath, newKey);
    await this.syncFolder();
    return this.read();
  }

  async finishRotation(): Promise<void> {
    await rename(this.nextPath, this.path);
    await this.syncFolder();
  }

  /** A file's name outlasts a power cut only once its folder is on disk. */
  private async syncFolder(): Promise<void> {
    const folder = await open(this.dataDir);
    await folder.sync().finally(() => folder.close());
  }
}

function newKey(): string {
  return randomBytes(32).toString('base64');
}

function parse(path: string, text: string): SecretKey {
  const key = Key.safeParse(text);
  if (!key.success) throw new Error(`${path} is damaged. Restore it from a backup.`);
  return key.data;
}
