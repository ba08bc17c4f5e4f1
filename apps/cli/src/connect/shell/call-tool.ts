import {
  asNumber,
  asString,
  encodeRequest,
  type JsonObject,
  MODERN_ENVELOPE,
  type RpcNotification,
} from '@sluice/protocol';
import { Endpoint } from '../link/endpoint.ts';
import { frameOf } from '../link/frames.ts';
import { LinkFailure } from '../link/link-failure.ts';
import { ModernLink } from '../link/modern-link.ts';
import { forTerminal } from './terminal.ts';

/** Returns the tool's result, and prints progress to standard error. */
export async function callTool(url: string, name: string, args: JsonObject): Promise<JsonObject> {
  const _meta = { ...MODERN_ENVELOPE, progressToken: 1 };
  const request = frameOf(encodeRequest(1, 'tools/call', { name, arguments: args, _meta }));
  if (!request) throw new Error('The arguments are nested too deep.');

  for await (const { messages } of new ModernLink(await Endpoint.at(url)).send(request)) {
    for (const message of messages) {
      if (message.kind === 'notification' && message.method === 'notifications/progress') showProgress(message);
      if (message.kind !== 'response') continue;
      if (message.reply.error) throw new LinkFailure(message.reply.error);
      return message.reply.result;
    }
  }
  throw new Error('The call got no answer.');
}

function showProgress({ params }: RpcNotification): void {
  const count = [params.progress, params.total].flatMap((number) => asNumber(number) ?? []).join('/');
  console.error(forTerminal(`[${count}] ${asString(params.message) ?? ''}`));
}
