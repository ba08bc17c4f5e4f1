import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { type Log, messageOf } from '@sluice/contracts';
import { failureToError, UpstreamFailure, withoutSecrets } from '@sluice/mcp-client';
import { dispatch, type Services } from '../methods/dispatch.ts';
import { claimOf } from '../requests/claim.ts';
import { Responder } from '../requests/responder.ts';
import type { RequestReader } from './request-reader.ts';

export function routes(reader: RequestReader, services: Services, log: Log): RequestListener {
  async function serveMcp(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const read = await reader.read(incoming);
    if ('status' in read) {
      const error = failureToError(new UpstreamFailure('rejected', read.message, false));
      new Responder(response, null).answer({ error }, read.status);
      return;
    }

    const responder = new Responder(response, read.request.id);
    try {
      const { ticket, request } = read;
      responder.answer(await dispatch({ ticket: claimOf(ticket, request), request, responder }, services));
    } catch (error) {
      const message = withoutSecrets(messageOf(error), read.ticket.target);
      if (!(error instanceof UpstreamFailure))
        log.error({ serverId: read.ticket.serverId, reason: message }, 'The bridge failed on a request');
      responder.answer({ error: failureToError(UpstreamFailure.from(error, 'unreachable').with({ message })) });
    }
  }

  return (incoming, response) => {
    switch (`${incoming.method} ${incoming.url}`) {
      case 'POST /mcp':
        serveMcp(incoming, response).catch((error: unknown) => {
          log.debug({ reason: messageOf(error) }, 'A request to the bridge broke off');
          response.destroy();
        });
        break;
      case 'GET /healthz':
      case 'GET /readyz':
        response.writeHead(200, { 'content-type': 'application/json' }).end('{"status":"ok"}');
        break;
      default:
        response.writeHead(404).end();
    }
  };
}
