import { Injectable } from '@nestjs/common';
import { Transport } from '@sluice/contracts';
import { Settings } from '@sluice/installation';
import {
  type Answer,
  driverOf,
  exchange,
  type ExchangeOptions,
  postTo,
  type Route,
  sendOneWay,
  UPSTREAM_META,
  UpstreamFailure,
  withBearer,
} from '@sluice/mcp-client';
import {
  ALL_CAPABILITIES,
  asArray,
  asObject,
  asString,
  capabilitiesToward,
  encodeNotification,
  type JsonObject,
  MODERN_VERSION,
  NEWEST_LEGACY_VERSION,
  type Reply,
  RPC_ERROR,
  SLUICE_INFO,
} from '@sluice/protocol';
import { type RegisteredServer, Router } from '@sluice/tenants';
import { fetchListing, type Listing, withResourcesAndPrompts } from './fetch-listing.ts';
import { fetchResourcesAndPrompts } from './fetch-resources-prompts.ts';

export interface Reach {
  readonly transport: Transport;
  readonly protocolVersion: string;
  readonly capabilities: JsonObject;
  readonly instructions: string | undefined;
  /** What the bridge says about how it runs the server. */
  readonly warnings?: readonly string[];
}

/** A little over what the bridge gives a command to start, which may have to download itself. */
const BRIDGE_TIMEOUT_MS = 130_000;
/** A server's own timeout is for calls, and may be far too short or too long for a list. */
const PAGE_TIMEOUT_MS = { least: 5000, most: 30_000 };

/** Finds each server's era and transport. It asks every time, since a stale legacy verdict would never fail. */
@Injectable()
export class ServerProbe {
  constructor(
    private readonly router: Router,
    private readonly settings: Settings,
  ) {}

  /** Rejects with `UpstreamFailure`. */
  async list(server: RegisteredServer, signal: AbortSignal): Promise<{ reach: Reach; listing: Listing }> {
    const timeoutMs = Math.min(Math.max(server.options.timeoutMs, PAGE_TIMEOUT_MS.least), PAGE_TIMEOUT_MS.most);
    const options = { timeoutMs, signal, capabilities: capabilitiesToward(server.options, ALL_CAPABILITIES) };
    const reach = await this.reach(server, options);
    const route = this.router.routeTo({ ...server, ...reach }, null);
    const listing = await fetchListing(route, 'tools' in reach.capabilities, options);
    const resourcesAndPrompts = await fetchResourcesAndPrompts(route, reach, options);
    return { reach, listing: withResourcesAndPrompts(listing, resourcesAndPrompts) };
  }

  private async reach(server: RegisteredServer, options: ExchangeOptions): Promise<Reach> {
    const { target, transport } = server;
    const driver = driverOf(target);
    if (driver.runsProcess && !this.settings.commands)
      throw new UpstreamFailure('unreachable', 'SLUICE_COMMANDS is off.', false);
    if (!driver.route) return this.throughBridge(server, { ...options, timeoutMs: BRIDGE_TIMEOUT_MS });
    // The bridge already holds a session with such a server, and a handshake here would open one more.
    const bridged = transport === 'session' || transport === 'sse';
    return (
      (await this.asModern(server, options)) ??
      (bridged ? undefined : await this.asStatelessLegacy(server, options)) ??
      (await this.throughBridge(server, options))
    );
  }

  private straightTo(server: RegisteredServer, protocolVersion: string | null): Route {
    return this.router.routeTo({ ...server, transport: 'stateless', protocolVersion }, null);
  }

  private async asModern(server: RegisteredServer, options: ExchangeOptions): Promise<Reach | undefined> {
    const route = this.straightTo(server, MODERN_VERSION);
    const discover = async () => (await exchange(route, 'server/discover', {}, options).catch(unlessAnswered))?.reply;
    const first = await discover();
    const result = (invitesModern(first) ? await discover() : first)?.result;
    if (!Array.isArray(result?.supportedVersions) || !result.supportedVersions.includes(MODERN_VERSION))
      return undefined;
    return { transport: 'stateless', protocolVersion: MODERN_VERSION, ...offeredIn(result) };
  }

  private async asStatelessLegacy(server: RegisteredServer, options: ExchangeOptions): Promise<Reach | undefined> {
    const hello = { protocolVersion: NEWEST_LEGACY_VERSION, capabilities: {}, clientInfo: SLUICE_INFO };
    const opening = this.straightTo(server, null);
    const answer = await exchange(opening, 'initialize', hello, options).catch(unlessAnswered);
    const protocolVersion = asString(answer?.reply.result?.protocolVersion);
    if (!answer || !protocolVersion || !isRevision(protocolVersion)) return undefined;

    const session = asString(answer.headers['mcp-session-id']);
    // Neither message has an answer that matters: the listing that follows shows whether the server works.
    await withBearer(this.straightTo(server, protocolVersion), (route) => {
      const post = postTo(route, encodeNotification('notifications/initialized'));
      const ending = { ...post, method: 'DELETE' as const, body: undefined };
      return sendOneWay(session ? { ...ending, headers: { ...post.headers, 'mcp-session-id': session } } : post);
    }).catch(() => {});
    if (session) return undefined;
    return { transport: 'stateless', protocolVersion, ...offeredIn(asObject(answer.reply.result)) };
  }

  private async throughBridge(server: RegisteredServer, options: ExchangeOptions): Promise<Reach> {
    const route = this.router.routeTo({ ...server, transport: null }, null);
    const { result, error } = (await exchange(route, 'server/discover', {}, options)).reply;
    if (error) throw new UpstreamFailure('malformed', error.message, false);
    const { transport, protocolVersion, warnings } = asObject(asObject(result._meta)[UPSTREAM_META]);
    return {
      transport: Transport.parse(transport),
      warnings: asArray(warnings).map(String),
      protocolVersion: isRevision(String(protocolVersion)) ? String(protocolVersion) : NEWEST_LEGACY_VERSION,
      ...offeredIn(result),
    };
  }
}

/** A client whose revision is turned down tries again with one that the server names, and sends no `initialize`. */
function invitesModern(reply: Reply | undefined): boolean {
  const { code, data } = reply?.error ?? {};
  return code === RPC_ERROR.unsupportedVersion && asArray(asObject(data).supported).includes(MODERN_VERSION);
}

function offeredIn({ capabilities, instructions }: JsonObject): Pick<Reach, 'capabilities' | 'instructions'> {
  return { capabilities: asObject(capabilities), instructions: asString(instructions) };
}

function isRevision(text: string): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(text);
}

/** Servers turn down a request of another era in every possible way. Only no answer, or a 401, ends the search. */
function unlessAnswered(error: unknown): Answer | undefined {
  if (error instanceof UpstreamFailure && (error.reason === 'rejected' || error.reason === 'malformed'))
    return undefined;
  throw error;
}
