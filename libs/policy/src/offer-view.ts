import {
  climbs,
  exposedNames,
  mendOffer,
  type Offer,
  type OfferKind,
  parsePrefixedUri,
  prefixedUri,
  type ResourceRef,
  type ServerOffers,
  viewOf,
} from '@sluice/catalog';
import type { JsonObject } from '@sluice/protocol';
import { mayUseOffer } from './access.ts';
import type { CallerView, Catalog } from './caller-view.ts';

/** The prompts, resources and instructions that exist for one caller at one MCP URL. */
export class OfferView {
  /** By the names that clients see. */
  readonly prompts: ReadonlyMap<string, Offer>;
  readonly resources: readonly Offer[];
  readonly templates: readonly Offer[];
  /** Of each server that the caller may use anything of. */
  readonly instructions: readonly Offer[];
  private readonly servers: ReadonlyMap<string, ServerOffers>;
  private readonly prefixed: boolean;
  /** The views of the caller's tools, which come with them. */
  private readonly views: ReadonlySet<string>;
  private readonly listedBy = new Map<string, string[]>();

  constructor(
    catalog: Catalog,
    private readonly view: CallerView,
  ) {
    const { endpoint, access, tools, toolCounts } = view;
    const reached = catalog.offers.filter(({ server }) => endpoint?.reaches(server) ?? true);
    const all = (kind: OfferKind) => reached.flatMap(({ offers }) => offers.filter((offer) => offer.kind === kind));
    this.servers = new Map(reached.map((offers) => [offers.server, offers]));
    this.prefixed = endpoint?.spec.prefix ?? true;
    this.views = new Set(
      tools.flatMap(({ server, definition }) =>
        [viewOf(definition.body) ?? []].flat().map((uri) => `${server} ${uri}`),
      ),
    );

    const prompts = all('prompt');
    const names = exposedNames(
      prompts.map(({ server, key }) => ({ server, tool: key })),
      { prefix: this.prefixed, maxLength: catalog.maxNameLength },
    );
    this.prompts = new Map(
      prompts.flatMap((prompt, at) => (mayUseOffer(access, 'prompts', prompt) ? [[names[at]!, prompt]] : [])),
    );
    [this.resources, this.templates] = [all('resource'), all('template')].map((offers) =>
      offers.filter(({ server, key }) => this.mayRead({ server, uri: key })),
    ) as [Offer[], Offer[]];
    for (const { server, key } of [...this.resources, ...this.templates])
      this.listedBy.set(key, [...(this.listedBy.get(key) ?? []), server]);

    const inUse = new Set([
      ...toolCounts.keys(),
      ...[...this.prompts.values(), ...this.resources, ...this.templates].map(({ server }) => server),
    ]);
    this.instructions = all('instructions').filter(({ server }) => inUse.has(server));
  }

  shown(kind: 'prompt' | 'resource' | 'template'): JsonObject[] {
    if (kind === 'prompt') return [...this.prompts].map(([name, prompt]) => ({ ...mendOffer(prompt), name }));
    const [offers, field] = kind === 'resource' ? [this.resources, 'uri'] : [this.templates, 'uriTemplate'];
    return offers.map((offer) => ({
      ...mendOffer(offer),
      [field]: this.expose({ server: offer.server, uri: offer.key }),
    }));
  }

  /** The resource that a client's URI names, if the caller may read it. A server has more than it lists. */
  locate(exposed: string): ResourceRef | undefined {
    const ref = parsePrefixedUri(exposed, this.prefixed);
    if (ref) return this.mayRead(ref) ? ref : undefined;
    // A URI as its server has it, which a model may have read in a result's text. It is never sent to a server on a guess.
    const [server, ...others] = this.ownersOf(exposed);
    return server !== undefined && others.length === 0 ? { server, uri: exposed } : undefined;
  }

  /** The URI by which a client can come back for one of a server's own. */
  expose(ref: ResourceRef): string {
    const { server, uri } = ref;
    if (!this.servers.get(server)?.features.includes('resources')) return uri;
    // A link to the web is for the client to follow, unless the server says that it serves it.
    if (/^https?:/i.test(uri) && !this.claimantsOf(uri).includes(server)) return uri;
    if (this.prefixed) return prefixedUri(ref);
    const found = this.locate(uri);
    return found?.server === server && found.uri === uri ? uri : prefixedUri(ref, false);
  }

  private mayRead({ server, uri }: ResourceRef): boolean {
    if (!this.servers.get(server)?.features.includes('resources')) return false;
    if (this.views.has(`${server} ${uri}`)) return true;
    const allows = (key: string) => mayUseOffer(this.view.access, 'resources', { server, key });
    // `file:///docs/../etc` fits the pattern `file:///docs/*`. Only a grant of the whole server covers it.
    return allows(uri) && (!climbs(uri) || allows(''));
  }

  private claimantsOf(uri: string): readonly string[] {
    const templated = () =>
      this.templates.filter(({ key }) => uri.startsWith(key.split('{', 1)[0]!)).map(({ server }) => server);
    return this.listedBy.get(uri) ?? [...new Set(templated())];
  }

  private ownersOf(uri: string): string[] {
    const claimants = this.claimantsOf(uri);
    const candidates = claimants.length > 0 || this.prefixed ? claimants : [...this.servers.keys()];
    return candidates.filter((server) => this.mayRead({ server, uri }));
  }
}
