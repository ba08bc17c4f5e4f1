import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { AUDIT_UNAVAILABLE } from '@sluice/admission';
import { LIMITS } from '@sluice/contracts';
import type { OfferView } from '@sluice/policy';
import { type JsonObject, type Reply, stringifyJson } from '@sluice/protocol';
import { estimateTokens } from '@sluice/tokens';
import { AuditLog } from '../audit/audit-log.ts';
import type { Exchange } from '../exchange.ts';
import { listReply, UNKNOWN_CURSOR } from '../wire/results.ts';

const LISTS = {
  prompt: { field: 'prompts', record: 'prompt.list' },
  resource: { field: 'resources', record: 'resource.list' },
  template: { field: 'resourceTemplates', record: 'resource.list' },
} as const;

type Listed = keyof typeof LISTS;

interface OfferList {
  readonly items: readonly JsonObject[];
  readonly digest: string;
  readonly tokens: number;
}

const lists = new WeakMap<OfferView, Partial<Record<Listed, OfferList>>>();

export function offerListOf(view: OfferView, kind: Listed): OfferList {
  const known = lists.get(view) ?? {};
  lists.set(view, known);
  if (!known[kind]) {
    const items = view.shown(kind);
    const json = stringifyJson(items);
    known[kind] = { items, digest: hash('sha256', json), tokens: estimateTokens(json) };
  }
  return known[kind];
}

/** Lists of prompts, resources and templates, and the servers' instructions. All come from the snapshot, so a slow server delays none. */
@Injectable()
export class OfferLists {
  constructor(private readonly audit: AuditLog) {}

  async list(kind: Listed, exchange: Exchange): Promise<Reply> {
    if (exchange.request.params.cursor) return UNKNOWN_CURSOR;
    const { items, digest, tokens } = offerListOf(exchange.caller.view.offers, kind);
    const { field, record } = LISTS[kind];
    const admission = this.audit.open(record, exchange);
    if (!(await admission.record({ outcome: 'ok', tokens, detail: { [field]: items.length, digest } })))
      return admission.replyFor(AUDIT_UNAVAILABLE);
    return listReply(exchange.peer, { [field]: items });
  }

  /** Undefined if there are none, or if their admission can't be recorded. */
  async instructions(exchange: Exchange): Promise<string | undefined> {
    const all = exchange.caller.view.offers.instructions;
    let room: number = LIMITS.instructionsLength;
    const sections = all
      .map(({ server, hash: definitionHash, body }) => ({ definitionHash, text: sectionOf(server, String(body.text)) }))
      .filter(({ text }) => text.length <= room && (room -= text.length) >= 0);
    if (sections.length === 0) return undefined;

    const left = all.length - sections.length;
    const text = [
      ...sections.map((section) => section.text),
      ...(left > 0 ? [`The instructions of ${left} more servers are left out for length.`] : []),
    ].join('\n\n');
    const detail = { definitionHashes: sections.slice(0, 40).map(({ definitionHash }) => definitionHash) };
    return (await this.audit
      .open('instructions.get', exchange)
      .record({ outcome: 'ok', tokens: estimateTokens(text), detail }))
      ? text
      : undefined;
  }
}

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
