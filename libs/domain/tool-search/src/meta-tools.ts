import { LIMITS } from '@sluice/contracts';

// Every collapsed caller pays for these words in every request. The schemas are flat, which every client accepts.

export const DEFAULT_SEARCH_LIMIT = 5;

const READ_ONLY = { readOnlyHint: true };

/** Claude Code hides MCP tools behind a search of its own, unless they have this mark. Other clients ignore it. */
export const ALWAYS_LOAD = { 'anthropic/alwaysLoad': true };

export const SEARCH_TOOLS = {
  name: 'search_tools',
  description:
    'Find tools of the connected servers, which are not listed here. Search before you conclude that there is no tool. ' +
    "Name the app and the action, e.g. 'github create issue'. " +
    'Empty means that nothing fits. The sluice_* tools are already listed, and are never search results.',
  inputSchema: {
    type: 'object',
    properties: {
      query: { type: 'string', maxLength: LIMITS.queryLength },
      server: { type: 'string', description: 'Search only this server.' },
      limit: { type: 'integer', minimum: 1, maximum: LIMITS.searchResults, default: DEFAULT_SEARCH_LIMIT },
      detail: { type: 'string', enum: ['name', 'summary', 'schema'], default: 'summary' },
      regex: { type: 'boolean', description: 'The query is an RE2 pattern.' },
    },
    required: ['query'],
  },
  annotations: READ_ONLY,
  _meta: ALWAYS_LOAD,
};

export const GET_TOOL_DETAILS = {
  name: 'get_tool_details',
  description: 'Get the full descriptions and schemas of tools.',
  inputSchema: {
    type: 'object',
    properties: {
      names: { type: 'array', items: { type: 'string' }, minItems: 1, maxItems: LIMITS.searchResults },
      format: { type: 'string', enum: ['json', 'typescript'] },
    },
    required: ['names'],
  },
  annotations: READ_ONLY,
  _meta: ALWAYS_LOAD,
};

const NAME_AND_ARGUMENTS = {
  type: 'object',
  properties: { name: { type: 'string' }, arguments: { type: 'object', additionalProperties: true } },
  required: ['name'],
};

export const EXECUTE_TOOL = {
  name: 'execute_tool',
  description: 'Call a tool found by search_tools, by its full name.',
  inputSchema: NAME_AND_ARGUMENTS,
  _meta: ALWAYS_LOAD,
};

export const EXECUTE_READ_TOOL = {
  name: 'execute_read_tool',
  description: 'Like execute_tool, but only for tools marked read-only. Prefer it for those.',
  inputSchema: NAME_AND_ARGUMENTS,
  annotations: READ_ONLY,
  _meta: ALWAYS_LOAD,
};
