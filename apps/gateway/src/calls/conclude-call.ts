import { failedDispatch, passedResult, refusalResult, removedTool, serverErrorResult } from '@sluice/admission';
import type { Outcome } from '@sluice/audit';
import type { CatalogTool } from '@sluice/catalog';
import type { CallerView } from '@sluice/policy';
import type { JsonObject } from '@sluice/protocol';
import { UpstreamFailure } from '@sluice/upstream';
import type { Dispatched } from './dispatcher.ts';

export interface Conclusion extends Pick<Outcome, 'outcome' | 'code'> {
  readonly result: JsonObject;
}

/** What the model is told of a dispatched call, and what the record says. */
export function concludeCall(dispatched: Dispatched, tool: CatalogTool, view: CallerView, id: string): Conclusion {
  if (dispatched === 'denied') {
    return { result: refusalResult(removedTool(tool.name, tool, view), id), outcome: 'error', code: 'tool.removed' };
  }
  if (dispatched instanceof UpstreamFailure) {
    const refusal = failedDispatch(tool.server, dispatched);
    const ended = dispatched.mayHaveRun ? 'unknown' : 'error';
    return {
      result: refusalResult(refusal, id),
      outcome: refusal.code === 'result.withheld' ? 'withheld' : ended,
      code: dispatched.reason === 'cancelled' ? 'call.cancelled' : refusal.code,
    };
  }
  if (dispatched.error) return { result: serverErrorResult(tool.server, dispatched.error, id), outcome: 'error' };
  return { result: passedResult(dispatched.result, id), outcome: dispatched.result.isError === true ? 'error' : 'ok' };
}
