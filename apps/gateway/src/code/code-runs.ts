import { Injectable } from '@nestjs/common';
import {
  AUDIT_UNAVAILABLE,
  failedScript,
  MASKED_NOTICE,
  refusalResult,
  SANDBOX_BUSY,
  type ToolRequest,
} from '@sluice/admission';
import { LIMITS } from '@sluice/contracts';
import { asArray, type JsonObject, type Reply, tryParseJson } from '@sluice/protocol';
import { KnownCredentials, maskResult } from '@sluice/redaction';
import { type Ending, Sandbox, type Script } from '@sluice/sandbox';
import { resultTokens } from '@sluice/tokens';
import { RUN_CODE } from '@sluice/tool-lists';
import type { Admission } from '../audit/admission.ts';
import type { Conclusion } from '../calls/errands.ts';
import { RunningCalls } from '../calls/running-calls.ts';
import type { Exchange } from '../exchange.ts';
import { checkOwnArguments } from '../own-tools/check-own-arguments.ts';
import { BigResults } from '../results/big-results.ts';
import { WindowCharges } from '../windows/window-charges.ts';
import { InnerCalls } from './inner-calls.ts';
import { ScriptCalls } from './script-calls.ts';

const NO_OUTPUT = '(The script printed nothing.)';

/** `run_code`. The run is one admission, for its output. It allows none of its calls. */
@Injectable()
export class CodeRuns {
  private readonly sandbox = new Sandbox();

  constructor(
    private readonly inner: InnerCalls,
    private readonly running: RunningCalls,
    private readonly charges: WindowCharges,
    private readonly bigResults: BigResults,
  ) {}

  async run(request: ToolRequest, admission: Admission, exchange: Exchange): Promise<Reply> {
    admission.draft.kind = 'code.run';
    const { value: args, refusal } = checkOwnArguments(RUN_CODE, request);
    if (refusal) return admission.refuse(refusal);

    if (exchange.caller.snapshot.settings.refuseCredentials) admission.stopped = new KnownCredentials();
    const calls = new ScriptCalls((call) => {
      admission.stopped?.learn([call.server, call.tool, tryParseJson(call.arguments) ?? call.arguments]);
      return this.inner.call(call, admission, exchange);
    });
    const script = { source: args.code as string, call: calls.call.bind(calls), signal: calls.stop.signal };
    const reply = await this.running.during(exchange, (cancellation) => {
      cancellation.onCancel(() => calls.stop.abort());
      // The place comes before the intent, so that a key revoked while its script waits in line is still stopped.
      return this.sandbox.withPlace(exchange.caller.snapshot.id, (run) =>
        this.see(run, script, calls, admission, exchange),
      );
    });
    return reply ?? admission.refuse(SANDBOX_BUSY);
  }

  private async see(
    run: (script: Script) => Promise<Ending>,
    script: Script,
    calls: ScriptCalls,
    admission: Admission,
    exchange: Exchange,
  ): Promise<Reply> {
    const { caller } = exchange;
    if (!(await admission.begin(LIMITS.scriptMs))) return admission.replyFor(AUDIT_UNAVAILABLE);
    const charge = this.charges.of(admission, exchange, 1);
    const full = await charge?.reserve();
    if (full) return admission.abandon(full);

    const deadlineMs = performance.now() + LIMITS.scriptMs;
    const ending = await run(script);
    await calls.settle(deadlineMs - performance.now());
    if (calls.thrown) {
      await charge?.release();
      await admission.finish({ outcome: 'withheld', code: 'code.failed', detail: { calls: calls.made.length } });
      throw calls.thrown.error;
    }

    const servers = [...calls.servers];
    const bounded = await this.bigResults.bound(
      conclude(ending, calls, admission, exchange),
      { servers },
      admission,
      caller,
    );
    const outside = servers.find((name) => caller.snapshot.servers.get(name)?.options.outsideContent);
    const { reply, outcome, code, tokens, detail } = (await charge?.settle(bounded, outside)) ?? bounded;
    await admission.finish({ outcome, code, tokens, detail: { ...bounded.detail, ...detail } }, reply.result);
    return reply;
  }
}

function conclude(
  { printed, failure }: Ending,
  calls: ScriptCalls,
  admission: Admission,
  { caller }: Exchange,
): Conclusion {
  const { stopped } = admission;
  const hide = (text: string) => stopped?.maskText(text) ?? text;
  const output = hide(printed.replace(/\n$/, ''));
  const refusal =
    failure &&
    failedScript({
      line: failure.line,
      message: failure.cause === 'error' ? hide(failure.message) : failure.message,
      code: failure.code && hide(failure.code),
      pending: calls.pending,
      calls: calls.made,
      output,
      hide,
    });
  const said: JsonObject = refusal
    ? refusalResult(refusal, admission.id)
    : { content: [{ type: 'text', text: output || NO_OUTPUT }], _meta: { 'sluice/admission': admission.id } };

  const { value: shown, counts } = maskResult(said, caller.snapshot.settings.maskInResults);
  admission.masked = counts ?? (calls.masked || stopped?.isEmpty === false ? {} : undefined);
  const notice = { type: 'text', text: MASKED_NOTICE };
  const result = admission.masked ? { ...shown, content: [...asArray(shown.content), notice] } : shown;
  return {
    reply: { result },
    outcome: refusal ? 'error' : 'ok',
    code: refusal?.code,
    hasContent: true,
    tokens: resultTokens(result),
    detail: { calls: calls.made.length, cause: failure?.cause, line: failure?.line, masked: counts },
  };
}
