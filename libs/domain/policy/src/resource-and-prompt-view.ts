import {
  type Choice,
  climbs,
  describeChoice,
  exposingNames,
  filtering,
  type Pausable,
  type ResourceOrPrompt,
  type ResourceOrPromptKind,
  parsePrefixedUri,
  prefixedUri,
  repairResourceOrPrompt,
  type ResourceRef,
  type ServerResourcesAndPrompts,
  viewOf,
} from '@sluice/catalog';
import { asArray, type JsonObject } from '@sluice/protocol';
import { mayUseResourceOrPrompt } from './access.ts';
import type { CallerView, Catalog } from './caller-view.ts';

export interface LocatedResource extends ResourceRef {
  readonly choice: Choice | undefined;
}

/** The prompts, resources and instructions that exist for one caller at one MCP URL. */
export class ResourceAndPromptView {
  /** Prompts are keyed by the names that clients see. */
  readonly prompts = new Map<string, ResourceOrPrompt>();
  readonly resources: ResourceOrPrompt[] = [];
  readonly templates: ResourceOrPrompt[] = [];
  /** A server's instructions are shown if the caller may use anything of that server. */
  readonly instructions: ResourceOrPrompt[] = [];
  private readonly servers: ReadonlyMap<string, ServerResourcesAndPrompts>;
  private readonly prefixed: boolean;
  /** A caller may read the `ui://` views of its tools without a grant of resources. */
  private readonly views = new Set<string>();
  private readonly listedBy = new Map<string, string[]>();

  private constructor(
    private readonly catalog: Catalog,
    private readonly view: CallerView,
  ) {
    const { endpoint } = view;
    const reached = catalog.resourcesAndPrompts.filter(({ server }) => endpoint?.reaches(server) ?? true);
    this.servers = new Map(
      reached.map((each) => [each.server, { ...each, features: view.featuresOf(each.server) ?? each.features }]),
    );
    this.prefixed = endpoint?.spec.prefix ?? true;
  }

  static *building(catalog: Catalog, view: CallerView): Pausable<ResourceAndPromptView> {
    const built = new ResourceAndPromptView(catalog, view);
    yield* built.fill();
    return built;
  }

  /** The entries of one list. Each is made when it is asked for. */
  *shown(kind: 'prompt' | 'resource' | 'template'): Generator<JsonObject> {
    if (kind === 'prompt') {
      for (const [name, prompt] of this.prompts) yield this.shownPrompt(name, prompt);
      return;
    }
    const [items, field] = kind === 'resource' ? [this.resources, 'uri'] : [this.templates, 'uriTemplate'];
    for (const item of items) {
      for (const choice of this.choicesOf(item))
        yield { ...repairResourceOrPrompt(item), [field]: this.expose(item.server, choice, item.key) };
    }
  }

  /** The caller's accounts that list a resource or prompt. A server without accounts gives the one choice `undefined`. */
  choicesOf({ server, hash }: ResourceOrPrompt): (Choice | undefined)[] {
    const connections = this.view.connectionsTo(server);
    if (!connections) return this.view.servesWithoutAccount(server, hash) ? [undefined] : [];
    return connections.flatMap(({ choice, listed, suspended }) =>
      listed.has(hash) && !suspended.has(hash) ? [choice] : [],
    );
  }

  /** The resource that a client's URI names, if the caller may read it. A server has more than it lists. */
  locate(exposed: string): LocatedResource | undefined {
    const ref = parsePrefixedUri(exposed, this.prefixed) ?? this.unprefixed(exposed);
    if (!ref || !this.mayRead(ref)) return undefined;
    const held = this.view.connectionsTo(ref.server);
    if (!held) return ref.connection === undefined ? { ...ref, choice: undefined } : undefined;
    // An app's view is the same page for every account.
    const sole = held.length === 1 || this.views.has(`${ref.server} ${ref.uri}`) ? held[0] : undefined;
    const choice = (ref.connection === undefined ? sole : held.find((each) => each.choice.value === ref.connection))
      ?.choice;
    return choice && { ...ref, choice };
  }

  /** Turns a server's own URI into the one by which a client can read the resource. */
  expose(server: string, choice: Choice | undefined, uri: string): string {
    if (!this.servers.get(server)?.features.includes('resources')) return uri;
    // A link to the web is for the client to follow, unless the server says that it serves it.
    if (/^https?:/i.test(uri) && !this.claimantsOf(uri).includes(server)) return uri;
    const ref = {
      server,
      uri,
      connection: (this.view.connectionsTo(server)?.length ?? 0) > 1 ? choice?.value : undefined,
    };
    if (this.prefixed) return prefixedUri(ref);
    const found = this.locate(uri);
    return found?.server === server && found.uri === uri ? uri : prefixedUri(ref, false);
  }

  private *fill(): Pausable<void> {
    const { access, tools, toolCounts } = this.view;
    for (const { server, definition } of tools) {
      const uri = viewOf(definition.body);
      if (uri) this.views.add(`${server} ${uri}`);
      yield;
    }
    const inUse = new Set(toolCounts.keys());

    const prompts = yield* onePerKey(yield* this.offered('prompt'));
    const names = yield* exposingNames(
      prompts.map(({ server, key }) => ({ server, tool: key })),
      { prefix: this.prefixed, maxLength: this.catalog.maxNameLength },
    );
    for (const [at, prompt] of prompts.entries()) {
      yield;
      if (!mayUseResourceOrPrompt(access, 'prompts', prompt)) continue;
      this.prompts.set(names[at]!, prompt);
      inUse.add(prompt.server);
    }

    for (const item of (yield* this.offered('resource')).concat(yield* this.offered('template'))) {
      yield;
      const { kind, server, key } = item;
      if (!this.mayRead({ server, uri: key })) continue;
      (kind === 'resource' ? this.resources : this.templates).push(item);
      const others = this.listedBy.get(key) ?? [];
      if (!others.includes(server)) this.listedBy.set(key, [...others, server]);
      inUse.add(server);
    }

    const instructions = yield* onePerKey(yield* this.offered('instructions'));
    this.instructions.push(...instructions.filter(({ server }) => inUse.has(server)));
  }

  /** What the servers offer of one kind, through the caller's accounts or without any. */
  private *offered(kind: ResourceOrPromptKind): Pausable<ResourceOrPrompt[]> {
    const offers = [];
    for (const { items } of this.servers.values())
      offers.push(yield* filtering(items, (item) => item.kind === kind && this.choicesOf(item).length > 0));
    return offers.flat();
  }

  private shownPrompt(name: string, prompt: ResourceOrPrompt): JsonObject {
    const shown: JsonObject = { ...repairResourceOrPrompt(prompt), name };
    const choices = this.choicesOf(prompt).filter((choice) => choice !== undefined);
    if (choices.length < 2) return shown;
    const description = `The account to use: ${choices.map(describeChoice).join(', ')}`;
    return { ...shown, arguments: [...asArray(shown.arguments), { name: PROMPT_CHOICE, description, required: true }] };
  }

  private mayRead({ server, uri }: ResourceRef): boolean {
    if (!this.servers.get(server)?.features.includes('resources')) return false;
    if (this.views.has(`${server} ${uri}`)) return true;
    const allows = (key: string) => mayUseResourceOrPrompt(this.view.access, 'resources', { server, key });
    // `file:///docs/../etc` fits the pattern `file:///docs/*`. Only a grant of the whole server covers it.
    return allows(uri) && (!climbs(uri) || allows(''));
  }

  private claimantsOf(uri: string): readonly string[] {
    const templated = () =>
      this.templates.filter(({ key }) => uri.startsWith(key.split('{', 1)[0]!)).map(({ server }) => server);
    return this.listedBy.get(uri) ?? [...new Set(templated())];
  }

  /** Finds the server of an unprefixed URI, which a model may have read in a result's text. An ambiguous URI goes to no server. */
  private unprefixed(uri: string): ResourceRef | undefined {
    const claimants = this.claimantsOf(uri);
    const candidates = claimants.length > 0 || this.prefixed ? claimants : [...this.servers.keys()];
    const [server, ...others] = candidates.filter((each) => this.mayRead({ server: each, uri }));
    return server !== undefined && others.length === 0 ? { server, uri } : undefined;
  }
}

/** The argument that a prompt gains when several of a caller's accounts have it. */
export const PROMPT_CHOICE = 'sluice_connection';

/** Accounts may list different versions of one resource or prompt. */
function* onePerKey(items: readonly ResourceOrPrompt[]): Pausable<ResourceOrPrompt[]> {
  const byKey = new Map<string, ResourceOrPrompt>();
  for (const item of items) {
    byKey.set(`${item.server} ${item.key}`, item);
    yield;
  }
  return [...byKey.values()];
}
