import type { Command } from 'commander';
import type { CallFlags } from './shell/call.ts';
import type { SearchFlags } from './shell/search.ts';
import type { ConnectFlags } from './stdio/connect.ts';

const EXAMPLE_URL = 'https://sluice.example.com/mcp/acme';

export function addConnectCommands(program: Command): void {
  onEndpoint(program.command('connect'), [`connect ${EXAMPLE_URL}`, `connect ${EXAMPLE_URL} --forget`])
    .description('serve an MCP URL on standard input and output, for a client that only runs commands')
    .option('--forget', 'revoke and delete the tokens that are kept for the URL, and exit')
    .action(async (url: string, flags: ConnectFlags) => (await import('./stdio/connect.ts')).connect(url, flags));

  onEndpoint(program.command('search'), [
    `search ${EXAMPLE_URL} open an issue`,
    `search ${EXAMPLE_URL} --server github --schema --limit 1 open an issue`,
  ])
    .description("find tools at an MCP URL; exits with 0 if it finds some, 1 if not, and 2 if it can't ask")
    .argument('<query...>', 'what a tool should do, in words')
    .option('--server <name>', 'only the tools of this server')
    .option('--limit <count>', 'how many tools to show at most (default: 5)')
    .option('--schema', "show each tool's description and input schema")
    .option('--json', 'print the result as JSON')
    .action(async (url: string, query: string[], flags: SearchFlags) =>
      (await import('./shell/search.ts')).search(url, query, flags),
    );

  onEndpoint(program.command('call'), [
    `call ${EXAMPLE_URL} sluice_whoami`,
    `call ${EXAMPLE_URL} github__list_issues repo=acme/shop limit=3`,
    `call ${EXAMPLE_URL} github__list_issues '{"repo": "acme/shop"}' --json`,
  ])
    .description("call a tool; exits with 0 if it succeeds, 1 if it fails or is refused, and 2 if it can't ask")
    .argument('<tool>', 'its name, as search shows it')
    .argument('[arguments...]', 'a JSON object (- for standard input), or name=value; a value is JSON if it can be')
    .option('--json', "print the tool's whole result as JSON")
    .action(async (url: string, tool: string, args: string[], flags: CallFlags) =>
      (await import('./shell/call.ts')).call(url, tool, args, flags),
    );
}

function onEndpoint(command: Command, examples: readonly string[]): Command {
  const help = [
    '',
    'The credential is the key in $SLUICE_KEY. Without one, you sign in with a browser ($BROWSER), once for each URL.',
    '',
    'Examples:',
    ...examples.map((example) => `  sluice ${example}`),
  ];
  return command
    .argument('<url>', "a tenant's or an endpoint's MCP URL")
    .addHelpText('after', help.join('\n'))
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2));
}
