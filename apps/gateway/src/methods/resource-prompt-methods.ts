import { Injectable } from '@nestjs/common';
import {
  MASKED_NOTICE,
  pass,
  passedResult,
  PROMPT_UNKNOWN,
  refusalIfCredential,
  refusalIfFrozen,
  refuse,
  RESOURCE_UNKNOWN,
} from '@sluice/admission';
import { type Choice, withExposedBlock, withExposedUri } from '@sluice/catalog';
import type { RecordKind } from '@sluice/contracts';
import { PROMPT_CHOICE } from '@sluice/policy';
import {
  asArray,
  asObject,
  asString,
  type JsonObject,
  repairContents,
  repairMessages,
  type Reply,
  type RpcRequest,
} from '@sluice/protocol';
import { maskJson } from '@sluice/redaction';
import type { Facts } from '../audit/pending-record.ts';
import { recordableName } from '../audit/without-credentials.ts';
import type { Authorization, ForwardPlan, Operation, Outcome, Plan } from '../call/call.ts';
import { accountOf, controlsOf, maxResultTokensOf } from '../model/caller.ts';
import type { RequestContext } from '../model/request-context.ts';
import { CallPipeline } from '../pipeline/call-pipeline.ts';
import { boundCompletion } from '../results/bound-completion.ts';
import { boundError } from '../results/bound-error.ts';
import { boundPrompt } from '../results/bound-prompt.ts';
import { boundResource } from '../results/bound-resource.ts';
import { type Bound, ResultTruncator } from '../results/result-truncator.ts';
import { blockFor, invalidParams } from '../wire/results.ts';
import { errorFor } from '../wire/server-error.ts';

const NO_COMPLETIONS: Plan = {
  kind: 'ready',
  run: () => pass({ reply: { result: { completion: { values: [] } } }, outcome: 'ok' }),
};

interface Request {
  readonly server: string;
  readonly choice: Choice | undefined;
  readonly params: JsonObject;
  readonly retrievals: 0 | 1;
  present(
    result: JsonObject,
    expose: (uri: string) => string,
    bound: Bound,
    notice: string | undefined,
  ): Outcome | Promise<Outcome>;
}

/** `resources/read`, `prompts/get` and `completion/complete`. */
@Injectable()
export class ResourcePromptMethods {
  constructor(
    private readonly pipeline: CallPipeline,
    private readonly truncator: ResultTruncator,
  ) {}

  async read(context: RequestContext): Promise<Reply> {
    const { uri } = context.request.params;
    if (typeof uri !== 'string') return invalidParams('params.uri must be a string.');
    return this.run('resource.read', context, (fresh) => this.authorizeRead(uri, fresh));
  }

  async getPrompt(context: RequestContext): Promise<Reply> {
    const { name } = context.request.params;
    if (typeof name !== 'string') return invalidParams('params.name must be a string.');
    return this.run('prompt.get', context, (fresh) => this.authorizePrompt(name, fresh));
  }

  complete(context: RequestContext): Promise<Reply> {
    return this.run('completion.get', context, (fresh) => this.authorizeCompletion(fresh));
  }

  private async run(kind: RecordKind, context: RequestContext, authorize: Operation['authorize']): Promise<Reply> {
    return (await this.pipeline.run({ facts: { kind }, quota: 'call', authorize }, context)).reply;
  }

  private authorizeRead(uri: string, context: RequestContext): Authorization {
    const { caller, client } = context;
    const found = caller.view.resourcesAndPrompts.locate(uri);
    const facts = { detail: { uri: recordableName(caller, found?.uri ?? uri, 1000) } };
    if (!found) return { facts, verdict: refuse(RESOURCE_UNKNOWN) };

    const present: Request['present'] = (result, expose, bound, notice) => {
      // The resource keeps the name that was asked for, by which a client finds it among the contents.
      const asked = maskJson(found.uri, caller.snapshot.settings.maskInResults).value;
      const contents = asArray(result.contents).map((item) =>
        withExposedUri(repairContents(item, asked), (own) => (own === asked ? uri : expose(own))),
      );
      // A role can change, so no copy may be kept for long, or for anyone else.
      const caching = client.modern ? { ttlMs: 0, cacheScope: 'private' } : { ttlMs: undefined, cacheScope: undefined };
      return boundResource({ ...result, contents, ...caching }, found.uri, bound, notice);
    };
    return this.toServer({ ...found, params: { uri: found.uri }, retrievals: 1, present }, facts, context);
  }

  private authorizePrompt(name: string, context: RequestContext): Authorization {
    const { request, caller, client } = context;
    const args = request.params.arguments;
    const prompt = caller.view.resourcesAndPrompts.prompts.get(name);
    const facts = {
      arguments: args ?? {},
      definitionHash: prompt?.hash,
      detail: { prompt: recordableName(caller, prompt?.key ?? name) },
    };
    if (!prompt) return { facts, verdict: refuse(PROMPT_UNKNOWN) };

    const { [PROMPT_CHOICE]: named, ...own } = asObject(args);
    const choices = caller.view.resourcesAndPrompts.choicesOf(prompt);
    const at = choices.length === 1 ? 0 : choices.findIndex((choice) => choice?.value === named);
    if (at < 0)
      return {
        facts,
        verdict: refuse({ code: 'arguments.invalid', text: `${PROMPT_CHOICE} must name the account to use.` }),
      };

    const present: Request['present'] = (result, expose, bound, notice) => {
      const messages = repairMessages(result.messages).map((message) => ({
        ...message,
        content: blockFor(client, withExposedBlock(message.content, expose)),
      }));
      return boundPrompt({ ...result, description: asString(result.description), messages }, bound, notice);
    };
    const params = { name: prompt.key, arguments: named === undefined ? args : own };
    return this.toServer(
      { server: prompt.server, choice: choices[at], params, retrievals: 1, present },
      facts,
      context,
    );
  }

  private authorizeCompletion(context: RequestContext): Authorization {
    const { request, caller } = context;
    const view = caller.view.resourcesAndPrompts;
    const ref = asObject(request.params.ref);
    const ofPrompt = ref.type === 'ref/prompt';
    const prompt = ofPrompt ? view.prompts.get(String(ref.name)) : undefined;
    const resource = ofPrompt ? undefined : view.locate(String(ref.uri));
    const server = (prompt ?? resource)?.server;
    if (server === undefined) return { verdict: refuse(ofPrompt ? PROMPT_UNKNOWN : RESOURCE_UNKNOWN) };
    const [choice, ...others] = prompt ? view.choicesOf(prompt) : [resource?.choice];
    if (others.length > 0 || !accountOf(caller, server, choice).features.includes('completions'))
      return { verdict: pass(NO_COMPLETIONS) };

    const params = { ref: prompt ? { ...ref, name: prompt.key } : { ...ref, uri: resource!.uri } };
    const present = (result: JsonObject) => boundCompletion(result, maxResultTokensOf(caller));
    return this.toServer({ server, choice, params, retrievals: 0, present }, {}, context);
  }

  private toServer(asked: Request, facts: Facts, { request, caller }: RequestContext): Authorization {
    const { server, choice, params, retrievals } = asked;
    const controls = controlsOf(caller);
    const refusal = refusalIfFrozen(controls, server, false) ?? refusalIfCredential(controls, argumentsOf(request));
    const present: ForwardPlan['present'] = async ({ result, error }, call) => {
      const bound = this.truncator.boundFor(server, call);
      if (error) return pass(await boundError(errorFor(error, call), bound));
      const expose = (uri: string) => caller.view.resourcesAndPrompts.expose(server, choice, uri);
      return pass(
        await asked.present(passedResult(result, call.record.id), expose, bound, call.masked && MASKED_NOTICE),
      );
    };
    const plan: Plan = {
      kind: 'forward',
      server: accountOf(caller, server, choice),
      method: request.method,
      params,
      retrievals,
      present,
    };
    return { facts: { ...facts, server }, verdict: refusal ? refuse(refusal) : pass(plan) };
  }
}

/** A completion carries the argument that is being typed, and those before it. */
function argumentsOf({ method, params }: RpcRequest): unknown {
  if (method !== 'completion/complete') return params.arguments;
  const { name, value } = asObject(params.argument);
  return { ...asObject(asObject(params.context).arguments), [asString(name) ?? 'value']: value };
}
