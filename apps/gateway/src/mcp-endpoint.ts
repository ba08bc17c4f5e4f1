import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { Injectable } from '@nestjs/common';
import {
  asString,
  ASSUMED_LEGACY_VERSION,
  encodeResponse,
  RPC_ERROR,
  type RpcMessage,
  type RpcRequest,
} from '@sluice/protocol';
import { Answerer } from './answerer.ts';
import type { Caller, Visit } from './callers/caller.ts';
import { Callers } from './callers/callers.ts';
import { RunningCalls } from './calls/running-calls.ts';

import { readBody } from './http/read-body.ts';
import { Rejection } from './http/rejection.ts';
import type { Responder } from './http/responder.ts';
import { LegacyQuestions } from './questions/legacy-questions.ts';
import { Listening } from './streams/listening.ts';
import { isModern, legacyPeer, modernPeer, type Peer } from './wire/peer.ts';
import { readPost } from './wire/read-post.ts';

import { Sessions } from './wire/sessions.ts';

const MODERN_STATUS = new Map<number | undefined, number>([
  [RPC_ERROR.methodNotFound, 404],
  [RPC_ERROR.missingCapability, 400],
]);

/** Streamable HTTP, in both eras. */
@Injectable()
export class McpEndpoint {
  constructor(
    private readonly callers: Callers,
    private readonly sessions: Sessions,
    private readonly answerer: Answerer,
    private readonly listening: Listening,
    private readonly questions: LegacyQuestions,
    private readonly running: RunningCalls,
  ) {}

  async serve(visit: Visit, http: IncomingMessage, responder: Responder): Promise<void> {
    if (http.method !== 'POST') return this.serveWithoutBody(await this.callers.current(visit), http, responder);

    const caller = this.callers.known(visit) ?? (await this.callers.current(visit));
    const body = await readBody(http);
    // How long a client takes to send is not latency that Sluice adds.
    const arrivedMs = performance.now();
    const posted = readPost(body);
    if (Array.isArray(posted)) return this.serveBatch(caller, http.headers, posted, responder);
    if (posted.kind !== 'request') {
      if (!isModern(http.headers, posted)) this.take(posted, caller, this.legacy(caller, http.headers));
      return responder.end(202);
    }

    const peer = this.peerOf(posted, caller, http.headers);
    const reply = await this.answerer.answer({ request: posted, caller, peer, responder }, arrivedMs);
    const status = (peer.modern && MODERN_STATUS.get(reply.error?.code)) || 200;
    return responder.end(status, encodeResponse(posted.id, reply));
  }

  // DELETE is declined, as the protocol allows: a sealed session holds nothing that could be freed.
  private async serveWithoutBody(caller: Caller, http: IncomingMessage, responder: Responder): Promise<void> {
    if (http.method !== 'GET' || !responder.acceptsStream || isModern(http.headers, undefined)) {
      const error = {
        code: RPC_ERROR.invalidRequest,
        message: 'This is an MCP endpoint. POST a JSON-RPC message to it.',
      };
      throw new Rejection(405, error, null, { allow: 'GET, POST' });
    }
    await this.listening.serveLegacy(caller, this.legacy(caller, http.headers), responder);
    responder.end(200);
  }

  private async serveBatch(
    caller: Caller,
    headers: IncomingHttpHeaders,
    batch: readonly RpcMessage[],
    responder: Responder,
  ): Promise<void> {
    const peer = batch.some((message) => isModern(headers, message)) ? undefined : this.legacy(caller, headers);
    if (peer?.version !== ASSUMED_LEGACY_VERSION) {
      throw new Rejection(400, {
        code: RPC_ERROR.invalidRequest,
        message: `Only ${ASSUMED_LEGACY_VERSION} has batches.`,
      });
    }
    for (const message of batch) this.take(message, caller, peer);
    const answers = await Promise.all(
      batch
        .filter((message) => message.kind === 'request')
        .map(async (request) =>
          encodeResponse(request.id, await this.answerer.answer({ request, caller, peer, responder })),
        ),
    );
    if (answers.length === 0) responder.end(202);
    else responder.end(200, `[${answers.join(',')}]`);
  }

  private take(message: RpcMessage, caller: Caller, peer: Peer): void {
    if (message.kind === 'response') this.questions.take(message, caller, peer);
    if (message.kind === 'notification' && message.method === 'notifications/cancelled') {
      this.running.cancel(caller, peer, message.params.requestId);
    }
  }

  private peerOf(request: RpcRequest, caller: Caller, headers: IncomingHttpHeaders): Peer {
    if (isModern(headers, request)) return modernPeer(headers, request);
    // A handshake starts afresh, whatever session or revision the client had before.
    return request.method === 'initialize' ? legacyPeer({}, undefined) : this.legacy(caller, headers);
  }

  private legacy(caller: Caller, headers: IncomingHttpHeaders): Peer {
    const sealed = asString(headers['mcp-session-id']);
    const session = sealed === undefined ? undefined : this.sessions.open(caller, sealed);
    if (sealed !== undefined && !session)
      throw Rejection.of('resource.not_found', 'Unknown session. Initialize again.');
    return legacyPeer(headers, session);
  }
}
