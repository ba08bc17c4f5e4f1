import { Command } from 'commander';
import { PRODUCT } from '@sluice/contracts';
import type { VerifyFlags } from './audit/verify.ts';
import { explain } from './explain.ts';
import { DEFAULT_HOST, DEFAULT_PORT, type Flags } from './settings/flags.ts';

// Each command is imported when it runs, so that the bridge never loads the database's code.
const program = new Command(PRODUCT.name)
  .description('One governed MCP endpoint in front of all of your MCP servers.')
  .version(PRODUCT.version);

const DATA_DIR = [
  '--data-dir <dir>',
  'the private cluster and generated secrets (default: $SLUICE_DATA_DIR, or .sluice)',
] as const;

program
  .command('serve')
  .description('run the api, the gateway, the worker and the bridge')
  .option('--port <port>', 'port to listen on; 0 picks a free one', String(DEFAULT_PORT))
  .option('--host <host>', 'address to listen on', DEFAULT_HOST)
  .option(...DATA_DIR)
  .option('--only <apps>', 'run only some of api,gateway,worker,bridge')
  .option('--demo', 'on the first start, make a tenant "demo" with the reference servers')
  .action(async (flags: Flags) => (await import('./serve/serve.ts')).serve(flags));

program
  .command('migrate')
  .description('bring the database up to date and exit; serve does this too')
  .option(...DATA_DIR)
  .action(async (flags: Flags) => (await import('./migrate.ts')).runMigrations(flags));

program
  .command('rotate-key')
  .description('replace the master key: SLUICE_PREVIOUS_MASTER_KEY by SLUICE_MASTER_KEY, or the one in the data folder')
  .option(...DATA_DIR)
  .action(async (flags: Flags) => (await import('./rotate-key.ts')).rotateKey(flags));

program
  .command('audit')
  .description('work with an exported audit log')
  .command('verify <file>')
  .description('check an NDJSON export (- for standard input) offline; exits with 0 if it is intact, and 1 if not')
  .requiredOption('--key <file>', 'the public key, from GET audit/key')
  .option('--checkpoint <file>', 'a checkpoint, from GET audit/checkpoint or a sink; shows a cut or rewritten tail')
  .option('--json', 'print the result as JSON')
  .action(async (file: string, flags: VerifyFlags) => (await import('./audit/verify.ts')).verifyLog(file, flags));

program
  .command('openapi')
  .description('print the OpenAPI document of the REST routes')
  .action(async () => (await import('./print-openapi.ts')).printOpenApi());

program
  .command('bridge-child', { hidden: true })
  .action(async () => (await import('./bridge/bridge-child.ts')).runBridgeChild());

try {
  await program.parseAsync();
  process.exit();
} catch (error) {
  console.error(`sluice: ${explain(error)}`);
  process.exit(1);
}
