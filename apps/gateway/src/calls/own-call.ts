import { AUDIT_UNAVAILABLE, refusalResult } from '@sluice/admission';
import type { Reply } from '@sluice/protocol';
import { resultTokens } from '@sluice/tokens';
import { type BuiltInAnswer, type BuiltInTool, DETAILS, SEARCH } from '@sluice/tool-lists';
import type { Admission } from '../audit/admission.ts';
import type { Charge } from '../windows/window-charges.ts';
import type { Conclusion } from './errands.ts';

const MAX_RUN_MS = 180_000;

/** The intent comes first here too: a revoked key must not start a re-index, or send a query out to be embedded. */
export async function callOwnTool(
  tool: BuiltInTool,
  admission: Admission,
  charge: Charge | undefined,
  run: () => Promise<BuiltInAnswer>,
): Promise<Reply> {
  if (tool === SEARCH || tool === DETAILS) admission.draft.kind = 'tool.search';
  if (!(await admission.begin(MAX_RUN_MS))) return admission.replyFor(AUDIT_UNAVAILABLE);
  const refusal = await charge?.reserve();
  if (refusal) return admission.abandon(refusal);

  const answer = await run().catch(async (error: unknown) => {
    await admission.finish({ outcome: 'error' });
    throw error;
  });
  const concluded = conclude(answer, admission);
  const { reply, hasContent: _, ...outcome } = (await charge?.settle(concluded)) ?? concluded;
  await admission.finish(answer.code ? { ...outcome, decision: 'refused' } : outcome, reply.result);
  return reply;
}

function conclude({ text, structured, code, detail }: BuiltInAnswer, { id }: Admission): Conclusion {
  const said = code
    ? refusalResult({ code, text }, id)
    : { content: [{ type: 'text', text }], _meta: { 'sluice/admission': id } };
  const result = { structuredContent: structured, ...said };
  const hasContent = code === 'list.stale';
  return {
    reply: { result },
    outcome: code ? undefined : 'ok',
    code,
    hasContent,
    tokens: resultTokens(result),
    detail,
  };
}
