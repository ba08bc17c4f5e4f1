import type { Schemas } from '../../api/client.ts';
import type { Grant } from './role.ts';

export type Gap = Schemas['WildcardGap'];

export const rolesOf = ({ grants }: Gap) => [...new Set(grants.map(({ role }) => role))];
export const restOf = ({ grants }: Gap) => [...new Set(grants.flatMap(({ add }) => add))];

/** The tools join the grant whose wildcard matched them, so its rule, approval and connections hold for them too. */
export function withNames(grants: readonly Grant[], additions: Gap['grants']): Grant[] {
  return grants.map((grant, at) => {
    const names = additions.flatMap(({ index, add }) => (index === at ? add : []));
    return { ...grant, tools: [...new Set([...grant.tools, ...names])] };
  });
}
