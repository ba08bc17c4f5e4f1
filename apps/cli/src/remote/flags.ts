import { type Command, Option } from 'commander';
import { DEFAULT_HOST, DEFAULT_PORT } from '../settings/flags.ts';

export interface RemoteFlags {
  readonly url: string;
  readonly tenant: string;
  readonly dataDir?: string;
  readonly json?: boolean;
}

/** Adds the flags of a command that works on one tenant. The token has no flag, since other users could see it there. */
export function onTenant(command: Command): Command {
  const url = new Option('--url <url>', "the installation's URL").env('SLUICE_URL');
  return command
    .addOption(url.default(`http://${DEFAULT_HOST}:${DEFAULT_PORT}`))
    .addOption(new Option('--tenant <name>', 'the tenant').env('SLUICE_TENANT').makeOptionMandatory())
    .option('--data-dir <dir>', 'where a local installation keeps its operator token (default: .sluice)')
    .addHelpText(
      'after',
      '\nThe credential is $SLUICE_TOKEN: a key, or the operator token. On loopback it defaults to the operator token.',
    );
}
