import type { Egress } from '@sluice/egress';
import { type Bridges, directRoute, type Route } from '@sluice/upstream';
import type { RegisteredServer } from './registered-server.ts';

/** Picks the way to a server: straight there if it is stateless, else through its bridge. */
export class Router {
  constructor(
    private readonly egress: Egress,
    private readonly bridges: Bridges,
  ) {}

  /** A null principal is the worker. */
  routeTo(server: RegisteredServer, principalId: string | null): Route {
    const { target, transport, protocolVersion } = server;
    if (target.kind === 'url' && transport === 'stateless' && protocolVersion) {
      return directRoute(this.egress, target, protocolVersion);
    }
    return this.bridges.routeTo({
      tenantId: server.tenantId,
      serverId: server.id,
      revision: server.targetRevision,
      target,
      holder: principalId && server.options.shareable ? 'shared' : principalId,
      shareable: server.options.shareable,
    });
  }
}
