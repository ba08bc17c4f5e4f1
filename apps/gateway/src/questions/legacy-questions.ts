import { hash, randomUUID } from 'node:crypto';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { LIMITS } from '@sluice/contracts';
import {
  asObject,
  asString,
  encodeRequest,
  type JsonObject,
  parseJson,
  type Reply,
  type RpcResponse,
  stringifyJson,
} from '@sluice/protocol';
import { Messaging } from '@sluice/queue';
import { Keyring, type SecretKey } from '@sluice/secrets';
import type { Caller } from '../callers/caller.ts';
import { RunningCalls } from '../calls/running-calls.ts';
import type { Exchange } from '../exchange.ts';
import type { Peer } from '../wire/peer.ts';

/** Puts a server's questions to a client from before 2026-07-28, as requests on the stream of its call. */
@Injectable()
export class LegacyQuestions implements OnModuleInit {
  private readonly waiting = new Map<string, (reply: Reply | undefined) => void>();
  private readonly key: SecretKey;

  constructor(
    private readonly messaging: Messaging,
    private readonly running: RunningCalls,
    keyring: Keyring,
  ) {
    this.key = keyring.installationKey('answers');
  }

  async onModuleInit(): Promise<void> {
    await this.messaging.subscribe('question.answered', ({ question, sealed }) => {
      this.waiting.get(question)?.(
        parseJson(this.key.decrypt(Buffer.from(sealed, 'base64'), question).toString()) as Reply,
      );
    });
  }

  /** The answers by the server's own keys. Undefined if the client left, cancelled, failed one, or took too long. */
  ask(inputRequests: unknown, exchange: Exchange): Promise<JsonObject | undefined> {
    const { caller, peer, responder } = exchange;
    const questions = Object.entries(asObject(inputRequests)).map(([name, question]) => {
      const id = randomUUID();
      const { method, params } = asObject(question);
      return { name, id, key: keyOf(caller, peer, id), method: String(method), params: asObject(params) };
    });
    const giveUp = () => questions.forEach(({ key }) => this.waiting.get(key)?.(undefined));

    return this.running.during(exchange, async (cancellation) => {
      const answers = questions.map(async ({ name, id, key, method, params }) => {
        const replied = new Promise<Reply | undefined>((resolve) => this.waiting.set(key, resolve));
        responder.request(encodeRequest(id, method, params.mode === 'url' ? { elicitationId: id, ...params } : params));
        const reply = await replied;
        this.waiting.delete(key);
        // Only an elicitation has a way to tell the server "no".
        const answer = reply?.error && method === 'elicitation/create' ? { action: 'cancel' } : reply?.result;
        if (!answer) giveUp();
        return [name, answer] as const;
      });
      const timer = setTimeout(giveUp, LIMITS.questionMs);
      cancellation.onCancel(giveUp);
      responder.onClose(giveUp);
      const given = await Promise.all(answers);
      clearTimeout(timer);
      return given.every(([, answer]) => answer) ? Object.fromEntries(given) : undefined;
    });
  }

  /** A client's answer, which may arrive at another replica than its call did. Events are stored, so it travels encrypted. */
  take({ id, reply }: RpcResponse, caller: Caller, peer: Peer): void {
    const question = keyOf(caller, peer, asString(id));
    const waiter = this.waiting.get(question);
    if (waiter) waiter(reply);
    else if (peer.sessionId !== undefined) {
      const sealed = this.key.encrypt(stringifyJson(reply), question).toString('base64');
      this.messaging.publish('question.answered', { tenantId: caller.snapshot.id, question, sealed });
    }
  }
}

function keyOf(caller: Caller, peer: Peer, id: string | undefined): string {
  return hash('sha256', JSON.stringify([caller.credential.principalId, peer.sessionId, id]));
}
