import type { Verdict } from '@sluice/admission';
import type { Step } from '../call/call.ts';

type Stage = (value: never) => Step<unknown>;

/** Stages that run one after another, until one refuses. Each takes what the one before returns. */
export class Chain<First, Last> {
  private constructor(private readonly stages: readonly Stage[]) {}

  static of<First, Last>(stage: (value: First) => Step<Last>): Chain<First, Last> {
    return new Chain([stage]);
  }

  andThen<Next>(stage: (value: Last) => Step<Next>): Chain<First, Next> {
    return new Chain([...this.stages, stage]);
  }

  /** It waits only for a stage that returns a promise. */
  async run(first: First): Promise<Verdict<Last>> {
    let verdict!: Verdict<unknown>;
    let value: unknown = first;
    for (const stage of this.stages) {
      const step = stage(value as never);
      verdict = step instanceof Promise ? await step : step;
      if (verdict.refusal) break;
      value = verdict.value;
    }
    return verdict as Verdict<Last>;
  }
}
