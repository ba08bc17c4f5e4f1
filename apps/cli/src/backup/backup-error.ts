type BackupErrorCode =
  | 'backup.external_database'
  | 'backup.no_data'
  | 'backup.unseen_cluster'
  | 'backup.wrong_key'
  | 'backup.no_passphrase'
  | 'backup.wrong_passphrase'
  | 'backup.no_file'
  | 'backup.file_exists'
  | 'backup.folder_not_empty'
  | 'backup.foreign'
  | 'backup.cut'
  | 'backup.altered'
  | 'backup.newer'
  | 'backup.interrupted';

export class BackupError extends Error {
  constructor(code: BackupErrorCode, message: string) {
    super(`${message} (${code})`);
  }
}

export function foreign(name: string): BackupError {
  return new BackupError('backup.foreign', `${name} is not a file that sluice backup wrote.`);
}

export function cut(name: string): BackupError {
  return new BackupError(
    'backup.cut',
    `${name} does not end as a backup does: it was cut short, or its end is damaged. Copy it again.`,
  );
}

export function altered(name: string): BackupError {
  return new BackupError('backup.altered', `${name} was altered or damaged. Use another copy.`);
}
