import { type Entry, type Input, isTable, listOf, type Table, tableOf, textOf } from './model.ts';

type Declared = Map<string, Input>;

const RUNNERS = new Map<unknown, { command: string; flags: string[]; pin: string }>([
  ['npm', { command: 'npx', flags: ['-y'], pin: '@' }],
  ['pypi', { command: 'uvx', flags: [], pin: '==' }],
  ['nuget', { command: 'dnx', flags: ['--yes'], pin: '@' }],
  ['oci', { command: 'docker', flags: ['run', '-i', '--rm'], pin: ':' }],
]);

/** A registry's `server.json`, also as its API wraps it. A remote is preferred to a package, since it runs no code. */
export function registry(document: Table): Entry[] {
  const server = isTable(document.server) ? document.server : document;
  const name = textOf(server.name)?.split('/').at(-1);
  if (name === undefined || !(server.remotes ?? server.packages)) return [];

  const inputs: Declared = new Map();
  const remotes = tablesOf(server.remotes);
  const remote = remotes.find(({ type }) => type !== 'sse') ?? remotes[0];
  const fields = remote
    ? { url: valueOf({ ...remote, value: remote.url }, 'url', inputs), headers: pairsOf(remote.headers, inputs) }
    : tablesOf(server.packages).reduce<Table | undefined>((found, each) => found ?? commandOf(each, inputs), undefined);
  if (!fields) return [{ name, fields, fault: 'It has no remote, and no npm, PyPI, NuGet or OCI package for stdio.' }];
  return [{ name, fields: { ...fields, description: server.description }, inputs }];
}

function commandOf(pack: Table, inputs: Declared): Table | undefined {
  const runner = RUNNERS.get(pack.registryType);
  const [identifier, version] = [textOf(pack.identifier), textOf(pack.version)];
  if (!runner || !identifier || (tableOf(pack.transport).type ?? 'stdio') !== 'stdio') return undefined;

  const env = pairsOf(pack.environmentVariables, inputs);
  const isImage = runner.command === 'docker';
  const isPinned = !version || (isImage && /[:@]/.test(identifier.slice(identifier.lastIndexOf('/') + 1)));
  const own = argumentsOf(pack.packageArguments, inputs);
  const args = [
    ...runner.flags,
    ...argumentsOf(pack.runtimeArguments, inputs).filter((each) => !runner.flags.includes(each)),
    ...(isImage ? Object.keys(env).flatMap((name) => ['-e', name]) : []),
    isPinned ? identifier : `${identifier}${runner.pin}${version}`,
    ...(runner.command === 'dnx' && own.length > 0 ? ['--'] : []),
    ...own,
  ];
  return { command: runner.command, args, env };
}

function argumentsOf(list: unknown, inputs: Declared): string[] {
  return tablesOf(list).flatMap((argument, at) => {
    const flag = argument.type === 'named' ? textOf(argument.name) : undefined;
    const value = valueOf(argument, textOf(argument.valueHint) ?? flag?.replace(/^-+/, '') ?? `arg${at + 1}`, inputs);
    if (value === undefined) return [];
    return flag ? [flag, value] : [value];
  });
}

function pairsOf(list: unknown, inputs: Declared): Table {
  return Object.fromEntries(
    tablesOf(list).flatMap((pair) => {
      const name = textOf(pair.name);
      const value = name && valueOf(pair, name, inputs);
      return value ? [[name, value]] : [];
    }),
  );
}

/** A fixed value with its `{variables}`, or else a placeholder. What is optional and has no default is left out. */
function valueOf(input: Table, name: string, inputs: Declared): string | undefined {
  const declare = (key: string, { description, default: fallback }: Table) => {
    inputs.set(key, { description: textOf(description), default: textOf(fallback) });
    return `\${${key}}`;
  };
  const value = textOf(input.value);
  if (value === undefined) return input.isRequired === true || textOf(input.default) ? declare(name, input) : undefined;
  return value.replace(/\$?\{([\w.-]+)\}/g, (_, key: string) => declare(key, tableOf(tableOf(input.variables)[key])));
}

/** Early versions of the schema have their keys in snake case. */
function tablesOf(list: unknown): Table[] {
  const camel = (key: string) => key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
  return listOf(list).map((each) =>
    Object.fromEntries(Object.entries(tableOf(each)).map(([key, value]) => [camel(key), value])),
  );
}
