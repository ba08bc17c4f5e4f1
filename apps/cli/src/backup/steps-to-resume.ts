import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Configuration, localUrl } from '../settings/configuration.ts';
import { OPERATOR_TOKEN_FILE } from '../settings/data-folder.ts';
import type { WaitingTenant } from './suspend-restored.ts';

const MAX_NAMES = 20;

/** Lists the operator's steps for restored tenants, or nothing if none waits. */
export function stepsToResume(tenants: readonly WaitingTenant[], configuration: Configuration): string[] {
  if (tenants.length === 0) return [];
  const { publicUrl, host, port } = configuration;
  const active = tenants.filter(({ wasSuspended }) => !wasSuspended);
  const suspended = tenants.filter(({ wasSuspended }) => wasSuspended);
  const url = `${publicUrl ?? localUrl(host, port)}/v1/tenants/${active[0]?.name ?? 'NAME'}`;
  return [
    '',
    `A restore has suspended every tenant, because keys that were revoked after ${tenants[0]!.asOf} would work again.`,
    ...(active.length > 0 ? [`  Waiting to be resumed: ${namesOf(active)}`] : []),
    ...(suspended.length > 0 ? [`  Suspended in the backup already: ${namesOf(suspended)}`] : []),
    '',
    'To resume a tenant, with this Sluice running and the original stopped:',
    '  1. As the operator, repeat what was taken away since: revoked keys, removed people, changed passwords,',
    "     narrowed roles, freezes and deleted sinks. A sink's admin.* records list them.",
    '  2. Resume it in the console, under Tenants, or with:',
    '',
    `     curl -s -X PATCH ${url} -H "Authorization: Bearer ${tokenOf(configuration)}" -H 'Content-Type: application/json' -d '{"suspended": false}'`,
    '',
    '     If you can\'t tell which keys were revoked, add "revokeKeys": true, and make new ones.',
  ];
}

function namesOf(tenants: readonly WaitingTenant[]): string {
  const names = tenants.slice(0, MAX_NAMES).map(({ name }) => name);
  return names.join(', ') + (tenants.length > MAX_NAMES ? ` and ${tenants.length - MAX_NAMES} more` : '');
}

/** Returns a shell expression for the token, so that the secret itself is not printed. */
function tokenOf({ operatorTokens, dataDir }: Configuration): string {
  const file = join(dataDir, OPERATOR_TOKEN_FILE);
  if (operatorTokens.length > 0 || !existsSync(file)) return '$SLUICE_OPERATOR_TOKEN';
  return `$(cat '${file.replaceAll("'", String.raw`'\''`)}')`;
}
