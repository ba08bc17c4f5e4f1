import { Injectable } from '@nestjs/common';
import { pass, refuse, type Verdict } from '@sluice/admission';
import { LIMITS } from '@sluice/contracts';
import { asString, type Reply } from '@sluice/protocol';
import { estimateTokens } from '@sluice/tokens';
import { introductionFor, listingOf, offerListOf, type OfferKind } from '@sluice/tool-lists';
import type { Call, Outcome, Plan } from '../../call/call.ts';
import type { RequestContext } from '../../model/request-context.ts';
import { CallPipeline } from '../../pipeline/call-pipeline.ts';
import { QuotaStage } from '../../stages/quota.ts';
import { listReply, UNKNOWN_CURSOR } from '../../wire/results.ts';
import { fromSnapshot } from './ready-answer.ts';

const LISTS = {
  tool: { field: 'tools', record: 'tool.list' },
  prompt: { field: 'prompts', record: 'prompt.list' },
  resource: { field: 'resources', record: 'resource.list' },
  template: { field: 'resourceTemplates', record: 'resource.list' },
} as const;

/** Every list, and the servers' instructions. All come from the snapshot, so a slow server delays none. */
@Injectable()
export class ListMethods {
  constructor(
    private readonly pipeline: CallPipeline,
    private readonly quota: QuotaStage,
  ) {}

  /** A list is one page, whatever its size, since some clients never ask for a second. */
  async list(kind: OfferKind | 'tool', context: RequestContext): Promise<Reply> {
    if (context.request.params.cursor) return UNKNOWN_CURSOR;
    const plan: Plan = { kind: 'ready', run: (call) => this.answer(kind, call) };
    const authorize = () => ({ verdict: pass(plan) });
    return (await this.pipeline.run({ facts: { kind: LISTS[kind].record }, quota: 'nothing', authorize }, context))
      .reply;
  }

  /** Sluice's introduction, and then what the servers say of themselves, if that admission can be recorded. */
  async instructions(context: RequestContext): Promise<string> {
    const { caller } = context;
    const quotes = caller.view.resourcesAndPrompts.instructions.length > 0;
    const quoted = quotes && asString((await this.pipeline.run(GET_INSTRUCTIONS, context)).reply.result?.text);
    return [await introductionFor(caller), quoted].filter(Boolean).join('\n\n');
  }

  private async answer(kind: OfferKind | 'tool', call: Call): Promise<Verdict<Outcome>> {
    const { caller, client } = call;
    const listing = listingOf(caller);
    const list = kind === 'tool' ? await listing.wire() : offerListOf(caller, kind);
    const { entries, bytes, digest } = await list.size();
    const refusal = await this.quota.takeList(call, bytes);
    if (refusal) return refuse(refusal);

    const { field } = LISTS[kind];
    const { tokens, ...ofTools } =
      kind === 'tool'
        ? { ...(await listing.cost()), collapsed: await listing.collapses() }
        : { tokens: await list.tokens() };
    const reply = listReply(client, { [field]: await list.encoded() });
    return pass({ outcome: 'ok', reply, tokens, detail: { [field]: entries, digest, ...ofTools } });
  }
}

const GET_INSTRUCTIONS = fromSnapshot('instructions.get', ({ caller }) => {
  const all = caller.view.resourcesAndPrompts.instructions;
  let room: number = LIMITS.instructionsLength;
  const sections = all
    .map(({ server, hash: definitionHash, body }) => ({ definitionHash, text: sectionOf(server, String(body.text)) }))
    .filter(({ text }) => text.length <= room && (room -= text.length) >= 0);
  const left = all.length - sections.length;
  const text = [
    ...sections.map((section) => section.text),
    ...(left > 0 ? [`The instructions of ${left} more servers are left out for length.`] : []),
  ].join('\n\n');
  const detail = { definitionHashes: sections.slice(0, 40).map(({ definitionHash }) => definitionHash) };
  return { reply: { result: { text } }, tokens: estimateTokens(text), detail };
});

/** Every line is quoted, so that no server can write under another's label or under Sluice's. */
function sectionOf(server: string, text: string): string {
  const cut =
    text.length > LIMITS.serverInstructionsLength
      ? `${text.slice(0, LIMITS.serverInstructionsLength).toWellFormed()}… (cut)`
      : text;
  const lines = cut.trim().split(/\r\n|[\n\r\v\f\u0085\u2028\u2029]/);
  return [
    `The server "${server}" says of its own tools, prompts and resources:`,
    ...lines.map((line) => `> ${line}`),
  ].join('\n');
}
