import { AUDIT_UNAVAILABLE, refusalResult } from '@sluice/admission';
import { resultTokens } from '@sluice/ledger';
import type { JsonObject } from '@sluice/protocol';
import { DETAILS, type OwnAnswer, type OwnTool, SEARCH } from '@sluice/views';
import type { Admission } from '../audit/admission.ts';

const LONGEST_RUN_MS = 180_000;

/** The intent comes first here too: a revoked key must not start a re-index, or send a query out to be embedded. */
export async function callOwnTool(
  tool: OwnTool,
  admission: Admission,
  run: () => Promise<OwnAnswer>,
): Promise<JsonObject> {
  if (tool === SEARCH || tool === DETAILS) admission.draft.kind = 'tool.search';
  if (!(await admission.begin(LONGEST_RUN_MS))) return refusalResult(AUDIT_UNAVAILABLE, admission.id);

  const { text, structured, code, detail } = await run().catch(async (error: unknown) => {
    await admission.finish({ outcome: 'error' });
    throw error;
  });
  const said = code
    ? refusalResult({ code, text }, admission.id)
    : { content: [{ type: 'text', text }], _meta: { 'sluice/admission': admission.id } };
  const result = { structuredContent: structured, ...said };
  const tokens = resultTokens(result);
  await admission.finish(
    code ? { decision: 'refused', code, tokens, detail } : { outcome: 'ok', tokens, detail },
    result,
  );
  return result;
}
