import { print } from '../../files/print.ts';
import { linesOf } from '../../files/read-text.ts';
import { OAuthCredential } from '../credentials/oauth-credential.ts';
import { Endpoint } from '../link/endpoint.ts';
import { readMcpUrl } from '../link/mcp-url.ts';
import { Relay } from './relay.ts';

export interface ConnectFlags {
  readonly forget?: boolean;
}

export async function connect(url: string, { forget }: ConnectFlags): Promise<void> {
  if (forget) return print(await new OAuthCredential(readMcpUrl(url)).forget());

  const relay = new Relay(await Endpoint.at(url), print);
  // The client has gone, and there is nobody left to answer.
  process.stdout.on('error', () => process.exit(1));
  if (process.stdin.isTTY) console.error('sluice: waiting for an MCP client. From a shell, try search or call.');
  for await (const line of linesOf(process.stdin.setEncoding('utf8'))) if (line.trim()) relay.take(line.trim());
  await relay.finish();
}
