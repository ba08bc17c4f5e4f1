import type { FieldError, Permission } from '@sluice/contracts';

export interface Authority {
  readonly permissions: readonly Permission[];
  readonly scopes: readonly string[] | undefined;
  readonly expiresAt: Date | undefined;
}

export function permissionsBeyond(own: Authority, given: readonly Permission[]): Permission[] {
  return given.filter((permission) => !own.permissions.includes(permission));
}

/** The first way in which a new credential would be wider or longer-lived than the one that makes it. */
export function excessOver(own: Authority, made: Authority): FieldError | undefined {
  const { scopes, expiresAt } = own;
  if (scopes && !made.scopes?.every((scope) => scopes.includes(scope))) {
    return { field: 'scopes', message: `Name only scopes that your own key has: ${scopes.join(', ')}.` };
  }
  const beyond = permissionsBeyond(own, made.permissions);
  if (beyond.length > 0) {
    return { field: 'scopes', message: `The key would have permissions that you lack: ${beyond.join(', ')}.` };
  }
  if (expiresAt && !(made.expiresAt && made.expiresAt <= expiresAt)) {
    return { field: 'expiresAt', message: `Give a time no later than your own key's, ${expiresAt.toISOString()}.` };
  }
  return undefined;
}
