import { Problem, type ServerOptions } from '@sluice/contracts';
import type { Actor } from '../auth/actor.ts';

const STRICTNESS = { flagged: 0, changes: 1, all: 2 } as const;

/** Whoever may only register servers can't take one out of review. `before` is undefined for a new party. */
export function checkTrust({ permissions }: Actor, options: ServerOptions, before: ServerOptions | undefined): void {
  if (permissions.includes('catalog:review')) return;
  if (options.audited && !before?.audited) {
    throw Problem.at('audited', 'permission.denied', 'Vouching for a server needs the permission catalog:review.');
  }
  if (STRICTNESS[options.review] < STRICTNESS[before?.review ?? 'changes']) {
    throw Problem.at('review', 'permission.denied', 'Reviewing less of a server needs the permission catalog:review.');
  }
}
