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
    .description("write the private cluster and the data folder's keys to one file, while Sluice runs or not")
    .argument('<file>', 'the file to make; it holds the master key, so keep it as a secret')
    .option('--data-dir <dir>', 'the data folder (default: $SLUICE_DATA_DIR, or .sluice)')
    .option('--force', 'replace the file if it exists')
    .option('--json', 'print the result as JSON')
    .action(async (file: string, flags: BackupFlags) => (await import('./backup.ts')).backup(file, flags));

  program
    .command('restore')
    .description('make a data folder from a backup, of this release or an older one')
    .argument('<file>', 'what sluice backup wrote')
    .option('--data-dir <dir>', 'a new or empty folder (default: $SLUICE_DATA_DIR, or .sluice)')
    .option('--json', 'print the result as JSON')
    .action(async (file: string, flags: RestoreFlags) => (await import('./restore.ts')).restore(file, flags));
}
