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
import { Keyring, SecretKey } from '@sluice/secrets';
import type { Caller } from '../../model/caller.ts';
import type { ClientInfo } from '../../model/client-info.ts';
import type { RequestContext } from '../../model/request-context.ts';
import { RunningCalls } from '../../sessions/running-calls.ts';
import { GatewayEvents } from '../../siblings/gateway-events.ts';

/** Puts a server's questions to a client from before 2026-07-28, as requests on the stream of its call. */
@Injectable()
export class LegacyInputRequests implements OnModuleInit {
  private readonly waiting = new Map<string, (reply: Reply | undefined) => void>();
  private readonly key: SecretKey;

  constructor(
    private readonly events: GatewayEvents,
    private readonly running: RunningCalls,
    keyring: Keyring,
  ) {
    this.key = keyring.installationKey('answers');
  }

  async onModuleInit(): Promise<void> {
    await this.events.subscribe('question.answered', ({ question, sealed }) => {
      const waiter = this.waiting.get(question);
      waiter?.(parseJson(this.key.decrypt(Buffer.from(sealed, 'base64'), question).toString()) as Reply);
      return waiter !== undefined;
    });
  }

  /** The answers by the server's own keys. Undefined if the client left, cancelled, failed one, or took too long. */
  async ask(inputRequests: unknown, context: RequestContext): Promise<JsonObject | undefined> {
    const { caller, client, responder } = context;
    const questions = Object.entries(asObject(inputRequests)).map(([name, question]) => {
      const id = randomUUID();
      const { method, params } = asObject(question);
      return { name, id, key: keyOf(caller, client, id), method: String(method), params: asObject(params) };
    });
    const giveUp = () => questions.forEach(({ key }) => this.waiting.get(key)?.(undefined));

    const { signal, end } = this.running.begin(context);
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
    signal.addEventListener('abort', giveUp);
    responder.onClose(giveUp);
    const given = await Promise.all(answers).finally(end);
    clearTimeout(timer);
    return given.every(([, answer]) => answer) ? Object.fromEntries(given) : undefined;
  }

  /** A client's answer, which may arrive at another replica than its call did. Events are stored, so it travels encrypted. */
  take({ id, reply }: RpcResponse, caller: Caller, client: ClientInfo): void {
    const question = keyOf(caller, client, asString(id));
    const waiter = this.waiting.get(question);
    if (waiter) waiter(reply);
    else if (client.sessionId !== undefined) {
      const encrypted = this.key.encrypt(stringifyJson(reply), question).toString('base64');
      this.events.publish('question.answered', { tenantId: caller.snapshot.id, question, sealed: encrypted });
    }
  }
}

function keyOf(caller: Caller, client: ClientInfo, id: string | undefined): string {
  return hash('sha256', JSON.stringify([caller.credential.principalId, client.sessionId, id]));
}
