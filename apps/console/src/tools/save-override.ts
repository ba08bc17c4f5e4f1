import { api, type Schemas } from '../api/client.ts';
import { guarding } from '../api/tagged.ts';

type Tool = Schemas['ToolDetail'];

/** Changes some of a tool's overrides and keeps the rest, unless someone has changed them since `tool` was read. */
export function saveOverride(
  tenant: string,
  { server, tool, override }: Tool,
  change: NonNullable<Tool['override']>['spec'],
) {
  return api.PUT('/v1/tenants/{tenant}/servers/{server}/tools/{tool}', {
    params: { path: { tenant, server, tool } },
    headers: guarding(override),
    body: { ...override?.spec, ...change },
  });
}
