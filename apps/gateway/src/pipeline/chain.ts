import { refuse, type Verdict } from '@sluice/admission';
import type { Step } from '../call/call.ts';

/** Runs stages one after another, until one refuses. It waits only once a stage has returned a promise. */
export class Chain<T> {
  constructor(readonly step: Step<T>) {}

  andThen<Next>(stage: (value: T) => Step<Next>): Chain<Next> {
    const next = (verdict: Verdict<T>) => (verdict.refusal ? refuse<Next>(verdict.refusal) : stage(verdict.value));
    return new Chain(this.step instanceof Promise ? this.step.then(next) : next(this.step));
  }
}
