import { SYSTEM } from '@sluice/audit';
import { type ClaimMapping, IdentitySpec, Problem } from '@sluice/contracts';
import type { Database, PrincipalRow, Transaction } from '@sluice/database';
import { type ChangeScope, requireRoomFor, type TenantWriter } from '@sluice/tenants';
import { type Claims, isOfAllowedDomain, mappedRolesOf, readableNameOf, verifiedEmailOf } from './claims.ts';

export interface IdentityRefusal {
  readonly code: 'identity.no_subject' | 'identity.domain' | 'identity.disabled' | 'limit.reached';
  readonly message: string;
}

export type IdentityAdmission =
  | { readonly principal: PrincipalRow; readonly refusal?: undefined }
  | { readonly principal?: undefined; readonly refusal: IdentityRefusal };

type Known = IdentitySpec & { readonly tenantId: string };

const refuse = (code: IdentityRefusal['code'], message: string): IdentityAdmission => ({ refusal: { code, message } });

/**
 * The principal of claims that the caller has verified. It is made the first time, and its roles follow the claims.
 * Nothing is written when nothing differs, and the caller records a refusal.
 */
export async function admitIdentity(
  writer: TenantWriter,
  database: Database,
  tenantId: string,
  issuer: string,
  claims: Claims,
  mapping: ClaimMapping,
  sourceIp: string | null,
): Promise<IdentityAdmission> {
  const subject = IdentitySpec.shape.subject.safeParse(claims.sub).data;
  if (subject === undefined) return refuse('identity.no_subject', 'The issuer named no usable subject.');
  if (!isOfAllowedDomain(claims, mapping)) {
    return refuse('identity.domain', 'This account has no verified email at a domain that the tenant allows.');
  }

  const known = { tenantId, issuer, subject };
  const seen = await database.withTenant(tenantId, (tx) => compare(tx, known, claims, mapping));
  try {
    const principal = seen.isInStep
      ? seen.current!
      : await writer.change(tenantId, { ...SYSTEM, sourceIp }, (scope) => bringInStep(scope, known, claims, mapping));
    return principal.disabled ? refuse('identity.disabled', 'This account is disabled in Sluice.') : { principal };
  } catch (error) {
    if (error instanceof Problem && error.code === 'limit.reached') return refuse(error.code, error.message);
    throw error;
  }
}

async function compare(tx: Transaction, known: Known, claims: Claims, mapping: ClaimMapping) {
  const identity = await tx.identity.findFirst({ where: known, include: { principal: true } });
  const existing = await tx.role.findMany({
    where: { tenantId: known.tenantId, name: { in: mappedRolesOf(claims, mapping) } },
    select: { name: true },
    orderBy: { name: 'asc' },
  });
  const current = identity?.principal;
  const byHand = current?.roles.filter((role) => !identity?.mappedRoles.includes(role)) ?? [];
  const mappedRoles = existing.map(({ name }) => name).filter((role) => !byHand.includes(role));
  const roles = [...byHand, ...mappedRoles];
  const isInStep =
    !!identity && isSameSet(identity.principal.roles, roles) && isSameSet(identity.mappedRoles, mappedRoles);
  return { current, roles, mappedRoles, isInStep };
}

/** Compares again, now under the tenant's lock, so that two first sign-ins make one principal. */
async function bringInStep(
  scope: ChangeScope,
  known: Known,
  claims: Claims,
  mapping: ClaimMapping,
): Promise<PrincipalRow> {
  const { tx, version: revision } = scope;
  const { tenantId, issuer, subject } = known;
  const { current, roles, mappedRoles, isInStep } = await compare(tx, known, claims, mapping);
  if (isInStep) return current!;
  if (!current) await requireRoomFor('principals', scope);

  const principal = current
    ? await tx.principal.update({ where: { tenantId_id: { tenantId, id: current.id } }, data: { roles, revision } })
    : await tx.principal.create({
        data: {
          tenantId,
          name: await freeName(tx, tenantId, readableNameOf(claims, mapping)),
          kind: 'user',
          email: verifiedEmailOf(claims, mapping),
          roles,
          revision,
        },
      });
  await tx.identity.upsert({
    where: { tenantId_issuer_subject: known },
    create: { ...known, principalId: principal.id, mappedRoles },
    update: { mappedRoles },
  });
  scope.record(`admin.principal.${current ? 'update' : 'create'}`, {
    target: `principals/${principal.name}`,
    detail: { id: principal.id, issuer, subject, roles },
  });
  return principal;
}

async function freeName(tx: Transaction, tenantId: string, wanted: string): Promise<string> {
  const rows = await tx.principal.findMany({
    where: { tenantId, name: { startsWith: wanted } },
    select: { name: true },
  });
  // In the audit log, these two stand for the installation itself.
  const taken = new Set(['operator', SYSTEM.actor.name, ...rows.map(({ name }) => name)]);
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted}-${number}`;
  return name;
}

function isSameSet(one: readonly string[], other: readonly string[]): boolean {
  return one.every((each) => other.includes(each)) && other.every((each) => one.includes(each));
}
