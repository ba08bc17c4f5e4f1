import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { LIMITS } from '@sluice/contracts';
import type { ResourceAndPromptView } from '@sluice/policy';
import { asString, type JsonObject, type Reply, stringifyJson } from '@sluice/protocol';
import { estimateTokens } from '@sluice/tokens';
import { costOfList, introductionFor, listingOf } from '@sluice/tool-lists';
import type { Operation } from '../../call/call.ts';
import type { RequestContext } from '../../model/request-context.ts';
import { CallPipeline } from '../../pipeline/call-pipeline.ts';
import { listReply, UNKNOWN_CURSOR } from '../../wire/results.ts';
import { fromSnapshot } from './ready-answer.ts';

const LISTS = {
  prompt: { field: 'prompts', record: 'prompt.list' },
  resource: { field: 'resources', record: 'resource.list' },
  template: { field: 'resourceTemplates', record: 'resource.list' },
} as const;

type Listed = keyof typeof LISTS;

interface ShownList {
  readonly items: readonly JsonObject[];
  readonly digest: string;
  readonly tokens: number;
}

const lists = new WeakMap<ResourceAndPromptView, Partial<Record<Listed, ShownList>>>();

export function listOf(view: ResourceAndPromptView, kind: Listed): ShownList {
  const known = lists.get(view) ?? {};
  lists.set(view, known);
  if (!known[kind]) {
    const items = view.shown(kind);
    const json = stringifyJson(items);
    known[kind] = { items, digest: hash('sha256', json), tokens: estimateTokens(json) };
  }
  return known[kind];
}

/** Every list, and the servers' instructions. All come from the snapshot, so a slow server delays none. */
@Injectable()
export class ListMethods {
  constructor(private readonly pipeline: CallPipeline) {}

  /** A list is one page, whatever its size, since some clients never ask for a second. */
  async list(kind: Listed | 'tool', context: RequestContext): Promise<Reply> {
    if (context.request.params.cursor) return UNKNOWN_CURSOR;
    return (await this.pipeline.run(kind === 'tool' ? LIST_TOOLS : listOthers(kind), context)).reply;
  }

  /** Sluice's introduction, and then what the servers say of themselves, if that admission can be recorded. */
  async instructions(context: RequestContext): Promise<string> {
    const { caller } = context;
    const quotes = caller.view.resourcesAndPrompts.instructions.length > 0;
    const quoted = quotes && asString((await this.pipeline.run(GET_INSTRUCTIONS, context)).reply.result?.text);
    return [introductionFor(caller), quoted].filter(Boolean).join('\n\n');
  }
}

const LIST_TOOLS = fromSnapshot('tool.list', async ({ caller, client }) => {
  const listed = listingOf(caller);
  const { collapsed, digest } = listed;
  const { tokens, savedTokens } = await costOfList(listed, caller.view);
  const tools = listed.tools.map(({ shown }) => shown);
  return {
    reply: listReply(client, { tools }),
    tokens,
    detail: { tools: tools.length, collapsed, digest, savedTokens },
  };
});

function listOthers(kind: Listed): Operation {
  const { field, record } = LISTS[kind];
  return fromSnapshot(record, ({ caller, client }) => {
    const { items, digest, tokens } = listOf(caller.view.resourcesAndPrompts, kind);
    return { reply: listReply(client, { [field]: items }), tokens, detail: { [field]: items.length, digest } };
  });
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
