import { type Command, Option } from 'commander';

export interface DoctorFlags {
  readonly url?: string;
  readonly tenant?: string;
  readonly dataDir?: string;
  readonly json?: boolean;
}

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('check an installation and say what to do; changes nothing, and exits with 1 if a check fails')
    .option('--data-dir <dir>', 'the data folder (default: $SLUICE_DATA_DIR, or .sluice)')
    .addOption(new Option('--url <url>', 'check this installation over REST, with $SLUICE_TOKEN').env('SLUICE_URL'))
    .addOption(new Option('--tenant <name>', "only this tenant's servers and sinks").env('SLUICE_TENANT'))
    .option('--json', 'print the result as JSON')
    .addHelpText('after', '\nWithout --url, run it as the user and with the environment of sluice serve.')
    .action(async (flags: DoctorFlags) => (await import('./doctor.ts')).doctor(flags));
}
