import type { MadeCall, Refusal } from '@sluice/admission';
import type { CallAnswer, ScriptCall } from '@sluice/sandbox';
import pTimeout from 'p-timeout';
import type { Answer } from '../../stages/outcome.ts';

/** The calls of one run, and what they mean for it. */
export class ScriptCalls {
  readonly made: MadeCall[] = [];
  /** The servers whose text the script has seen. */
  readonly servers = new Set<string>();
  masked = false;
  /** The first call that waits for a person, which ends the script. */
  pending: Refusal | undefined;
  /** What ended the script and is no answer of a tool, such as a revoked key. */
  thrown: { error: unknown } | undefined;
  readonly stop = new AbortController();
  private readonly answers: Promise<unknown>[] = [];

  constructor(private readonly admit: (call: ScriptCall) => Promise<CallAnswer & { answer: Answer }>) {}

  call(call: ScriptCall): Promise<CallAnswer> {
    const answer = this.make(call);
    // The answer itself is not kept, or every result would stay in memory until the run ends.
    this.answers.push(answer.then(() => undefined));
    return answer;
  }

  /** Waits for the calls that were under way when the script ended, so that the model can be told how they did. */
  async settle(withinMs: number): Promise<void> {
    if (this.made.every(({ ended }) => ended !== undefined)) return;
    await pTimeout(Promise.all(this.answers), { milliseconds: Math.max(1, withinMs), message: false });
  }

  private async make(call: ScriptCall): Promise<CallAnswer> {
    const at = this.made.push(call) - 1;
    try {
      const { text, code, answer } = await this.admit(call);
      const { server, detail } = answer.call.record.facts;
      this.made[at] = { ...call, ended: { code, outcome: answer.outcome } };
      if (answer.outcome && server) this.servers.add(server);
      this.masked ||= detail?.masked !== undefined;
      if (code === 'approval.pending') {
        this.pending ??= { code, text };
        this.stop.abort();
      }
      return { text, code };
    } catch (error) {
      this.thrown ??= { error };
      this.stop.abort();
      return { code: 'code.failed', text: 'The script was stopped.' };
    }
  }
}
