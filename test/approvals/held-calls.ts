import type { Agent, Rest, TestTenant, Wire } from '@sluice/testing';

export type Caller = (agent: Agent, name: string, args?: object) => Promise<Wire>;

export const WAYS: [string, Caller][] = [
  ['directly', (agent, name, args) => agent.call(name, args)],
  ['through execute_tool', (agent, name, args = {}) => agent.call('execute_tool', { name, arguments: args })],
];

export const NEEDS_APPROVAL = { grants: [{ tools: ['*'], approval: true }] };

/** The path of the approval that a refusal links to. */
export function approvalIn(result: Wire): string {
  return /approvals\/[\da-f-]{36}/.exec(JSON.stringify(result.content))![0];
}

/** A user who has every permission, and whose calls need approval, with a key that `maker` made. */
export async function userOf(tenant: TestTenant, name: string, maker: Rest = tenant.operator) {
  await tenant.operator.put(`roles/${name}`, { ...NEEDS_APPROVAL, permissions: ['*'] });
  await tenant.operator.put(`principals/${name}`, { kind: 'user', roles: [name] });
  const { secret, id } = await maker.post(`principals/${name}/keys`, {});
  return Object.assign(tenant.admin.as(secret), { keyId: id });
}
