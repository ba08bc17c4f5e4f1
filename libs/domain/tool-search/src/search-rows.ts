import type { CatalogTool } from '@sluice/catalog';
import { type JsonObject, stringifyJson } from '@sluice/protocol';
import { clipTokens, countTokens } from '@sluice/tokens';

export type Detail = 'name' | 'summary' | 'schema';

export interface Row {
  readonly fields: JsonObject;
  readonly line: string;
}

/** This budget covers a row's fields and its line together, so that five rows stay under 600 tokens for a client that shows both. */
const SUMMARY_ROW_TOKENS = 100;
/** A row with several accounts sets this much of its budget aside for them. */
const ACCOUNTS_TOKENS = 30;
const TOOL_TOKENS = 20;
const DESCRIPTION_TOKENS = 250;
const SCHEMA_TOKENS = 1500;

const summaries = new WeakMap<CatalogTool, Row>();

export function rowOf(tool: CatalogTool, detail: Detail): Row {
  if (detail === 'name') return nameRow(tool);
  if (detail === 'schema') return schemaRow(tool);
  const row = summaries.get(tool) ?? summaryRow(tool);
  summaries.set(tool, row);
  return row;
}

function nameRow({ name, server, tool, effect }: CatalogTool): Row {
  // An unprefixed or shortened name doesn't say whose it is.
  const marks = [!name.startsWith(`${server}__`) && server, effect === 'read' && 'read-only'].filter(Boolean);
  return {
    fields: { name, server, tool: clipTokens(tool, TOOL_TOKENS), ...(effect === 'read' && { readOnly: true }) },
    line: marks.length > 0 ? `${name} (${marks.join(', ')})` : name,
  };
}

function summaryRow(tool: CatalogTool): Row {
  const { fields, line } = nameRow(tool);
  const room = Math.floor(
    (SUMMARY_ROW_TOKENS -
      (tool.choices ? ACCOUNTS_TOKENS : 0) -
      countTokens(stringifyJson(fields)) -
      countTokens(line) -
      6) /
      2,
  );
  // The description is put on one line, so that it can't pass for another row.
  const prose = tool.description
    .slice(0, 1000)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  const description = clipTokens(/^.{20,}?(?:[.!?](?= )|。)/.exec(prose)?.[0] ?? prose, room);
  return { fields: { ...fields, description }, line: description ? `${line}: ${description}` : line };
}

function schemaRow(tool: CatalogTool): Row {
  const { fields, line } = nameRow(tool);
  const description = clipTokens(tool.description, DESCRIPTION_TOKENS);
  const { inputSchema } = tool.shown;
  const schema = stringifyJson(inputSchema);
  const head = `${line}: ${description.replace(/[\s\p{Cc}]+/gu, ' ')}`;
  if (clipTokens(schema, SCHEMA_TOKENS) !== schema) {
    return {
      fields: { ...fields, description, schemaOmitted: true },
      line: `${head}\n  Its schema is long: use get_tool_details.`,
    };
  }
  return { fields: { ...fields, description, inputSchema }, line: `${head}\n  ${schema}` };
}
