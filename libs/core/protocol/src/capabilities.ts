import { asObject, isObject, type JsonObject } from './json/values.ts';

export const EXTENSION = { tasks: 'io.modelcontextprotocol/tasks', ui: 'io.modelcontextprotocol/ui' } as const;

export const UI_CAPABILITY = { mimeTypes: ['text/html;profile=mcp-app'] } as const;

type Flags = Readonly<Record<string, object>>;

/** Sluice passes on only these of a client's capabilities. */
export interface ClientCapabilities {
  readonly elicitation?: Flags;
  readonly sampling?: Flags;
  readonly roots?: Flags;
  readonly extensions?: Flags;
}

/** An administrator chooses which of these a server may ask for. Elicitation needs no permission, since a person sees it. */
export interface Asking {
  readonly sampling: boolean;
  readonly roots: boolean;
}

/** The worker declares every capability, so that a server lists all that it might show any caller. */
export const ALL_CAPABILITIES: ClientCapabilities = {
  elicitation: { form: {}, url: {} },
  sampling: {},
  roots: {},
  extensions: { [EXTENSION.tasks]: {}, [EXTENSION.ui]: UI_CAPABILITY },
};

/** The result has a bounded size, and is the same for any two declarations that mean the same. */
export function readCapabilities(declared: unknown): ClientCapabilities {
  const { elicitation, sampling, roots, extensions } = asObject(declared);
  const modes = flagsOf(elicitation, ['form', 'url']);
  const offered = flagsOf(extensions, Object.values(EXTENSION)) ?? {};
  return {
    // A client from before elicitation had modes declares none, and means forms.
    elicitation: modes && Object.keys(modes).length === 0 ? { form: {} } : modes,
    sampling: flagsOf(sampling, ['context', 'tools']),
    roots: flagsOf(roots, []),
    extensions:
      Object.keys(offered).length === 0
        ? undefined
        : { ...offered, ...(EXTENSION.ui in offered && { [EXTENSION.ui]: UI_CAPABILITY }) },
  };
}

function flagsOf(value: unknown, names: readonly string[]): Flags | undefined {
  return isObject(value)
    ? Object.fromEntries(names.filter((name) => isObject(value[name])).map((name) => [name, {}]))
    : undefined;
}

export function capabilitiesToward(
  asking: Asking,
  { elicitation, sampling, roots, extensions }: ClientCapabilities,
): ClientCapabilities {
  return {
    elicitation,
    sampling: asking.sampling ? sampling : undefined,
    roots: asking.roots ? roots : undefined,
    extensions,
  };
}

/** Whether a client with these capabilities may be asked this. */
export function mayBeAsked(
  { elicitation, sampling, roots }: ClientCapabilities,
  { method, params }: JsonObject,
): boolean {
  if (method === 'elicitation/create')
    return elicitation?.[asObject(params).mode === 'url' ? 'url' : 'form'] !== undefined;
  if (method === 'sampling/createMessage') return sampling !== undefined;
  return method === 'roots/list' && roots !== undefined;
}
