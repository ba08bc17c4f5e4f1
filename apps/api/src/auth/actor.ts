import { createParamDecorator } from '@nestjs/common';
import { type Permission, Problem } from '@sluice/contracts';
import { type Access, type Authority, permissionsBeyond } from '@sluice/policy';
import type { Credential, KeySource, Operator, WriteActor } from '@sluice/tenants';
import type { FastifyRequest } from 'fastify';
import type { Preconditions } from '../http/preconditions.ts';

/** Who makes a request, and in which tenant. */
export interface Actor extends WriteActor, Authority {
  /** The tenant in the path, or the operator's own where the path has none. */
  readonly tenant: { readonly id: string; readonly name: string };
  readonly isOperator: boolean;
  /** Which of the operator's tokens this comes from. */
  readonly operator?: Operator;
  readonly access: Access;
  /** The caller is the principal itself, and not someone who made a key in a user's name. */
  readonly ownsAccounts: boolean;
  /** The principals who made its key, or a key or an invitation that it comes from. Any of them may be the one using it. */
  readonly makers: readonly string[];
  /** Only an OAuth token or a bound key has this. Only the routes of windows take those. */
  readonly bearer?: { readonly credential: Credential; readonly source: KeySource };
  /** The conditions hold for the resource that the request's URL names, so a write to any other must drop them. */
  readonly conditions?: Preconditions;
  /** Throws if the request would now be refused. A long request calls this, since it may outlive its key. */
  confirm(): Promise<unknown>;
}

export type AuthenticatedRequest = FastifyRequest<{ Params: { tenant?: string } }> & { actor?: Actor };

export const Caller = createParamDecorator(
  (_: unknown, context) => context.switchToHttp().getRequest<AuthenticatedRequest>().actor,
);

/** The makers of a key or an invitation that this actor makes. */
export function makersBy({ actor, makers = [] }: Pick<Actor, 'actor'> & Partial<Pick<Actor, 'makers'>>): string[] {
  return [...new Set(actor.id === null ? makers : [...makers, actor.id])];
}

/** Nobody gives a permission that they lack. */
export function requireOwnPermissions(actor: Actor, field: string, given: readonly Permission[]): void {
  const beyond = permissionsBeyond(actor, given);
  if (beyond.length > 0) {
    throw Problem.at(
      field,
      'permission.escalation',
      `This would give permissions that you lack: ${beyond.join(', ')}.`,
    );
  }
}
