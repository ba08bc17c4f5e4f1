import { Injectable } from '@nestjs/common';
import {
  passedResult,
  PROMPT_UNKNOWN,
  refusalIfCredential,
  refusalIfFrozen,
  RESOURCE_UNKNOWN,
} from '@sluice/admission';
import { type Choice, withExposedBlock, withExposedUri } from '@sluice/catalog';
import { PROMPT_CHOICE } from '@sluice/policy';
import {
  asArray,
  asObject,
  asString,
  canonicalJson,
  type JsonObject,
  type Reply,
  type RpcRequest,
} from '@sluice/protocol';
import { maskJson } from '@sluice/redaction';
import { accountOf } from '../accounts/account-of.ts';
import type { Admission } from '../audit/admission.ts';
import { AuditLog } from '../audit/audit-log.ts';
import { recordableName } from '../audit/without-credentials.ts';
import { maxResultTokensOf } from '../callers/caller.ts';
import { controlsOf } from '../callers/controls-of.ts';
import { concludeReply } from '../calls/conclude-reply.ts';
import { type Conclusion, Errands } from '../calls/errands.ts';
import { Meter } from '../calls/meter.ts';
import type { Exchange } from '../exchange.ts';
import { BigResults, type Bound } from '../results/big-results.ts';
import { boundCompletion } from '../results/bound-completion.ts';
import { boundPrompt } from '../results/bound-prompt.ts';
import { boundResource } from '../results/bound-resource.ts';
import { blockFor, invalidParams } from '../wire/results.ts';

const NO_COMPLETIONS = { completion: { values: [] } };

type Present = (result: JsonObject, expose: (uri: string) => string, bound: Bound) => Conclusion | Promise<Conclusion>;

/** `resources/read`, `prompts/get` and `completion/complete`. Each is an admission. */
@Injectable()
export class OfferReads {
  constructor(
    private readonly audit: AuditLog,
    private readonly meter: Meter,
    private readonly errands: Errands,
    private readonly bigResults: BigResults,
  ) {}

  async read(exchange: Exchange): Promise<Reply> {
    const { uri } = exchange.request.params;
    if (typeof uri !== 'string') return invalidParams('params.uri must be a string.');
    return this.admit('resource.read', exchange, (admission) => {
      const found = exchange.caller.view.offers.locate(uri);
      admission.draft.detail = { uri: recordableName(exchange.caller, found?.uri ?? uri, 1000) };
      if (!found) return admission.refuse(RESOURCE_UNKNOWN);
      return this.send(found, { uri: found.uri }, admission, exchange, (result, expose, bound) => {
        // Under the name that was asked for, by which a client finds it among the contents.
        const asked = maskJson(found.uri, exchange.caller.snapshot.settings.maskInResults).value;
        const contents = asArray(result.contents).map((item) =>
          withExposedUri(item, (own) => (own === asked ? uri : expose(own))),
        );
        // A role can change, so no copy may be kept for long, or for anyone else.
        const caching = exchange.peer.modern
          ? { ttlMs: 0, cacheScope: 'private' }
          : { ttlMs: undefined, cacheScope: undefined };
        return boundResource({ ...result, contents, ...caching }, found.uri, bound);
      });
    });
  }

  async getPrompt(exchange: Exchange): Promise<Reply> {
    const { request, caller, peer } = exchange;
    const { name, arguments: args } = request.params;
    if (typeof name !== 'string') return invalidParams('params.name must be a string.');
    return this.admit('prompt.get', exchange, (admission) => {
      const prompt = caller.view.offers.prompts.get(name);
      admission.arguments = args ?? {};
      admission.draft.argumentsDigest = caller.snapshot.keys.digests.digest(canonicalJson(admission.arguments));
      admission.draft.detail = { prompt: recordableName(caller, prompt?.key ?? name) };
      admission.draft.definitionHash = prompt?.hash;
      if (!prompt) return admission.refuse(PROMPT_UNKNOWN);
      const { [PROMPT_CHOICE]: named, ...own } = asObject(args);
      const choices = caller.view.offers.choicesOf(prompt);
      const at = choices.length === 1 ? 0 : choices.findIndex((choice) => choice?.value === named);
      if (at < 0)
        return admission.refuse({ code: 'arguments.invalid', text: `${PROMPT_CHOICE} must name the account to use.` });
      return this.send(
        { server: prompt.server, choice: choices[at] },
        { name: prompt.key, arguments: named === undefined ? args : own },
        admission,
        exchange,
        (result, expose, bound) => {
          const messages = asArray(result.messages).map((message) => ({
            ...asObject(message),
            content: blockFor(peer, withExposedBlock(asObject(message).content, expose)),
          }));
          return boundPrompt({ ...result, messages }, bound);
        },
      );
    });
  }

  complete(exchange: Exchange): Promise<Reply> {
    const { view } = exchange.caller;
    const ref = asObject(exchange.request.params.ref);
    return this.admit('completion.get', exchange, async (admission) => {
      const ofPrompt = ref.type === 'ref/prompt';
      const prompt = ofPrompt ? view.offers.prompts.get(String(ref.name)) : undefined;
      const resource = ofPrompt ? undefined : view.offers.locate(String(ref.uri));
      const choices = prompt ? view.offers.choicesOf(prompt) : [resource?.choice];
      const server = (prompt ?? resource)?.server;
      if (server === undefined) return admission.refuse(ofPrompt ? PROMPT_UNKNOWN : RESOURCE_UNKNOWN);
      if (choices.length > 1 || !accountOf(exchange.caller, server, choices[0]).features.includes('completions')) {
        await admission.record({ outcome: 'ok' });
        return { result: NO_COMPLETIONS };
      }
      const own = prompt ? { ...ref, name: prompt.key } : { ...ref, uri: resource!.uri };
      return this.send({ server, choice: choices[0] }, { ref: own }, admission, exchange, (result) =>
        boundCompletion(result, maxResultTokensOf(exchange.caller)),
      );
    });
  }

  private admit(kind: string, exchange: Exchange, answer: (admission: Admission) => Promise<Reply>): Promise<Reply> {
    const admission = this.audit.open(kind, exchange);
    return this.meter.around(admission, exchange, () => answer(admission));
  }

  private send(
    { server, choice }: { server: string; choice: Choice | undefined },
    params: JsonObject,
    admission: Admission,
    exchange: Exchange,
    present: Present,
  ): Promise<Reply> {
    const { view } = exchange.caller;
    admission.draft.server = server;
    const controls = controlsOf(exchange.caller);
    const refusal =
      refusalIfFrozen(controls, server, false) ?? refusalIfCredential(controls, argumentsOf(exchange.request));
    if (refusal) return admission.refuse(refusal);
    const bound = this.bigResults.boundFor(server, admission, exchange.caller);
    const conclude = concludeReply(server, admission, exchange, bound, (given) =>
      present(passedResult(given, admission.id), (uri) => view.offers.expose(server, choice, uri), bound),
    );
    return this.errands.run(
      { server: accountOf(exchange.caller, server, choice), method: exchange.request.method, params, conclude },
      admission,
      exchange,
    );
  }
}

/** A completion carries the argument that is being typed, and those before it. */
function argumentsOf({ method, params }: RpcRequest): unknown {
  if (method !== 'completion/complete') return params.arguments;
  const { name, value } = asObject(params.argument);
  return { ...asObject(asObject(params.context).arguments), [asString(name) ?? 'value']: value };
}
