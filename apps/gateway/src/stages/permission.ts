import { Injectable } from '@nestjs/common';
import { pass, refuse } from '@sluice/admission';
import type { Metered, Permitted, Step } from '../call/call.ts';
import { AccountLinks } from './account-links.ts';
import { ScopeAdvice } from './scope-advice.ts';

@Injectable()
export class PermissionStage {
  constructor(
    private readonly links: AccountLinks,
    private readonly scopes: ScopeAdvice,
  ) {}

  readonly authorize = (call: Metered): Step<Permitted> => {
    const { facts, verdict } = call.operation.authorize(call);
    if (facts) call.record.note(facts);
    const { value: plan, refusal } = verdict;
    if (refusal?.scope !== undefined) return refuse(this.scopes.explain(refusal, call));
    if (refusal)
      return refusal.server === undefined
        ? refuse(refusal)
        : this.links.askForAccount(refusal, call).then(refuse<Permitted>);
    if (plan.kind === 'forward') {
      const { connection } = plan.server;
      call.record.note({ connection: connection?.name, detail: connection?.ownerId ? { personal: true } : undefined });
    }
    return pass(Object.assign(call, { plan }));
  };
}
