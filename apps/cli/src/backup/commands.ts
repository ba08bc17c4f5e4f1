import type { Command } from 'commander';

export interface RestoreFlags {
  readonly dataDir?: string;
  readonly json?: boolean;
}

export interface BackupFlags extends RestoreFlags {
  readonly force?: boolean;
}

export function addBackupCommands(program: Command): void {
  program
    .command('backup')
    .description("write the private cluster and the data folder's keys to one encrypted file, while Sluice runs or not")
    .argument('<file>', 'the file to make; its passphrase is $SLUICE_BACKUP_PASSPHRASE, or is asked for')
    .option('--data-dir <dir>', 'the data folder (default: $SLUICE_DATA_DIR, or .sluice)')
    .option('--force', 'replace the file if it exists')
    .option('--json', 'print the result as JSON')
    .action(async (file: string, flags: BackupFlags) => (await import('./backup.ts')).backup(file, flags));

  program
    .command('restore')
    .description('make a data folder from a backup, of this release or an older one; its tenants start suspended')
    .argument('<file>', 'what sluice backup wrote')
    .option('--data-dir <dir>', 'a new or empty folder (default: $SLUICE_DATA_DIR, or .sluice)')
    .option('--json', 'print the result as JSON')
    .action(async (file: string, flags: RestoreFlags) => (await import('./restore.ts')).restore(file, flags));

  program
    .command('after-restore')
    .description('suspend the tenants of a database that pg_restore or a snapshot brought back, and record that')
    .option('--data-dir <dir>', 'the data folder, without DATABASE_URL (default: $SLUICE_DATA_DIR, or .sluice)')
    .option('--json', 'print the result as JSON')
    .action(async (flags: RestoreFlags) => (await import('./after-restore.ts')).afterRestore(flags));
}
