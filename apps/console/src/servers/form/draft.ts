import type { UseFormReturnType } from '@mantine/form';
import type { Server } from '../server-words.tsx';

/** A server as its form holds it. */
export interface Draft extends Pick<
  Server,
  | 'name'
  | 'description'
  | 'aliases'
  | 'timeoutMs'
  | 'maxConcurrent'
  | 'review'
  | 'audited'
  | 'shareable'
  | 'sampling'
  | 'roots'
> {
  kind: 'url' | 'template' | 'command';
  url: string;
  template: string;
  command: string;
  /** One on each line. */
  args: string;
  keepSecrets: boolean;
  secrets: { name: string; value: string }[];
  values: Record<string, string>;
}

export type DraftForm = UseFormReturnType<Draft>;

const DEFAULTS = {
  name: '',
  description: '',
  aliases: [],
  timeoutMs: 60_000,
  maxConcurrent: 100,
  review: 'changes',
  audited: false,
  shareable: false,
  sampling: false,
  roots: false,
} satisfies Partial<Draft>;

export function draftOf(server?: Server): Draft {
  const { name, description, aliases, timeoutMs, maxConcurrent, review, audited, shareable, sampling, roots } =
    server ?? DEFAULTS;
  const { url = '', template = '', command = '', args = [], secretNames = [] } = server ?? {};
  const kind = (['template', 'command'] as const).find((each) => server?.[each]) ?? 'url';
  const options = { description, aliases, timeoutMs, maxConcurrent, review, audited, shareable, sampling, roots };
  return {
    name,
    kind,
    url,
    template,
    command,
    args: args.join('\n'),
    keepSecrets: secretNames.length > 0,
    secrets: [],
    values: {},
    ...options,
  };
}

/** Where the server is, with its secrets. A test holds for as long as this stays the same. */
export function connectionOf(draft: Draft, before?: Server) {
  const given = (entries: [string, string][]) => (draft.keepSecrets ? undefined : Object.fromEntries(entries));
  const secrets = given(
    draft.secrets.filter(({ name, value }) => name || value).map(({ name, value }) => [name.trim(), value]),
  );
  if (draft.kind === 'url') return { url: draft.url.trim(), headers: secrets };
  if (draft.kind === 'template')
    return { template: draft.template, values: given(Object.entries(draft.values).filter(([, value]) => value)) };
  // Lines can't express an argument that is empty or holds a line break, so untouched ones go back as they came.
  const args = before?.args?.join('\n') === draft.args ? before.args : draft.args.split('\n').filter(Boolean);
  return { command: draft.command.trim(), args, env: secrets };
}

export function specOf(draft: Draft, before?: Server) {
  const { description, aliases, timeoutMs, maxConcurrent, review, audited, shareable, sampling, roots } = draft;
  return {
    ...connectionOf(draft, before),
    description,
    aliases,
    timeoutMs,
    maxConcurrent,
    review,
    audited,
    shareable,
    sampling,
    roots,
  };
}
