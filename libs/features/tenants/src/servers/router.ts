import type { Egress } from '@sluice/egress';
import { type Bridges, directRoute, type Route, withBearerToken } from '@sluice/mcp-client';
import type { TokenKeeper } from './oauth/token-keeper.ts';
import { type RegisteredServer, usesOAuth } from './registered-server.ts';

type Headers = Readonly<Record<string, string>>;

/** Picks the way to a server: straight there if it is stateless, else through its bridge. */
export class Router {
  constructor(
    private readonly egress: Egress,
    private readonly bridges: Bridges,
    private readonly tokens: TokenKeeper,
  ) {}

  /** A null principal is the worker. `headers`, with names in lower case, go with the requests of this route alone. */
  routeTo(server: RegisteredServer, principalId: string | null, headers?: Headers): Route {
    return this.authorized(server, (to) => this.plainRouteTo(to, principalId, headers));
  }

  /** Gives a route the bearer of the server's account, if it uses OAuth. */
  authorized<Server extends RegisteredServer>(server: Server, routeTo: (server: Server) => Route): Route {
    if (!usesOAuth(server)) return routeTo(server);
    return {
      ...routeTo(server),
      bearer: {
        token: () => this.tokens.token(server),
        refused: (token, failure) => this.tokens.refused(server, token, failure),
        routeWith: (token) => routeTo({ ...server, target: withBearerToken(server.target, token) }),
      },
    };
  }

  private plainRouteTo(server: RegisteredServer, principalId: string | null, headers: Headers | undefined): Route {
    const { target, transport, protocolVersion } = server;
    if (target.kind === 'url' && transport === 'stateless' && protocolVersion) {
      return directRoute(this.egress, target, protocolVersion, headers);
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
