import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { Problem } from '@sluice/contracts';
import type { AuthenticatedRequest } from './actor.ts';
import { AgentAuthenticator, TAKES_AGENT_BEARERS } from './agent-authenticator.ts';
import { type Authenticated, Authenticator } from './authenticator.ts';
import { REQUIREMENT, type Requirement } from './requires.decorator.ts';

@Injectable()
export class PermissionGuard implements CanActivate {
  constructor(
    private readonly reflector: Reflector,
    private readonly authenticator: Authenticator,
    private readonly agentBearers: AgentAuthenticator,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const requirement = this.reflector.get<Requirement | undefined>(REQUIREMENT, context.getHandler());
    if (!requirement) throw new Problem('permission.denied', 'This route declares no permission, so it is closed.');
    if (requirement === 'nothing') return true;

    const request = context.switchToHttp().getRequest<AuthenticatedRequest>();
    const takesAgentBearers = this.reflector.get<true | undefined>(TAKES_AGENT_BEARERS, context.getClass());
    const confirm = async () =>
      (takesAgentBearers && (await this.agentBearers.actorOf(request))) ?? this.admit(request, requirement);
    request.actor = { ...(await confirm()), confirm };
    return true;
  }

  private async admit(
    request: AuthenticatedRequest,
    requirement: Exclude<Requirement, 'nothing'>,
  ): Promise<Authenticated> {
    const actor = await this.authenticator.actorOf(request);
    if (requirement === 'operator') {
      if (!actor.isOperator) throw new Problem('permission.denied', 'Only the operator may do this.');
    } else if (requirement !== 'member' && !actor.permissions.includes(requirement)) {
      throw new Problem('permission.denied', `This needs the permission ${requirement}.`);
    }
    return actor;
  }
}
