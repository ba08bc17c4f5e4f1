type BackupErrorCode =
  | 'backup.external_database'
  | 'backup.no_data'
  | 'backup.unseen_cluster'
  | 'backup.wrong_key'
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
