import { hash } from 'node:crypto';
import { type DefinitionKind, LIMITS } from '@sluice/contracts';
import { canonicalJson, isObject, type JsonObject, stringifyJson } from '@sluice/protocol';
import type { ListedTool } from './read-listed-tool.ts';

export type ResourceOrPromptKind = Exclude<DefinitionKind, 'tool'>;

/** One approved version of a prompt, a resource, a template of resources, or a server's instructions. */
export interface ResourceOrPrompt {
  readonly kind: ResourceOrPromptKind;
  readonly server: string;
  readonly key: string;
  readonly hash: string;
  readonly body: JsonObject;
}

export const FEATURES = ['prompts', 'resources', 'subscribe', 'completions', 'logging'] as const;
export type Feature = (typeof FEATURES)[number];

/** All that one server has besides tools. */
export interface ServerResourcesAndPrompts {
  readonly server: string;
  readonly features: readonly Feature[];
  readonly items: readonly ResourceOrPrompt[];
}

const KEY_FIELD = { prompt: 'name', resource: 'uri', template: 'uriTemplate', instructions: 'name' } as const;

/** Reads one entry of a server's list, in the form in which tools are stored. Undefined if it can't be served. */
export function readListedResourceOrPrompt(kind: ResourceOrPromptKind, entry: unknown): ListedTool | undefined {
  const key = isObject(entry) ? entry[KEY_FIELD[kind]] : undefined;
  if (!isObject(entry) || typeof key !== 'string' || key === '' || /\p{Cc}/u.test(key) || !key.isWellFormed())
    return undefined;
  const json = stringifyJson(entry);
  if (Buffer.byteLength(key) > LIMITS.uriBytes || Buffer.byteLength(json) > LIMITS.definitionBytes) return undefined;
  return { tool: key, hash: hash('sha256', canonicalJson({ [kind]: entry })), json, body: entry };
}
