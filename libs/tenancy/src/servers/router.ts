import type { Egress } from '@sluice/egress';
import { type Bridges, directRoute, type Route, withHeaders } from '@sluice/upstream';
import type { RegisteredServer } from './registered-server.ts';

/** Picks the way to a server: straight there if it is stateless, else through its bridge. */
export class Router {
  constructor(
    private readonly egress: Egress,
    private readonly bridges: Bridges,
  ) {}

  /** A null principal is the worker. `headers`, with names in lower case, go with the requests of this route alone. */
  routeTo(server: RegisteredServer, principalId: string | null, headers?: Readonly<Record<string, string>>): Route {
    const { target, transport, protocolVersion } = server;
    if (target.kind === 'url' && transport === 'stateless' && protocolVersion) {
      return directRoute(this.egress, headers ? withHeaders(target, headers) : target, protocolVersion);
    }
    return this.bridges.routeTo({
      tenantId: server.tenantId,
      serverId: server.id,
      revision: server.targetRevision,
      target,
      headers,
      holder: principalId && server.options.shareable ? 'shared' : principalId,
      shareable: server.options.shareable,
    });
  }
}
