import { type Entry, isTable, listOf, type Table, tableOf, textOf } from './model.ts';
import { entriesOf } from './server-table.ts';

/** Codex names variables in fields of their own, which become placeholders. */
export function codex(document: Table): Entry[] {
  return entriesOf(document.mcp_servers).map(({ name, fields }) => ({
    name,
    fields: isTable(fields) ? { ...fields, headers: headersOf(fields), env: envOf(fields) } : fields,
  }));
}

function headersOf(fields: Table): Table {
  const token = reference(fields.bearer_token_env_var) ?? textOf(fields.bearer_token);
  const named = Object.entries(tableOf(fields.env_http_headers));
  return {
    ...tableOf(fields.headers),
    ...tableOf(fields.http_headers),
    ...Object.fromEntries(named.map(([header, variable]) => [header, reference(variable)])),
    ...(token && { Authorization: `Bearer ${token}` }),
  };
}

function envOf(fields: Table): Table {
  const passed = listOf(fields.env_vars).flatMap((each) => textOf(each) ?? textOf(tableOf(each).name) ?? []);
  return { ...Object.fromEntries(passed.map((name) => [name, reference(name)])), ...tableOf(fields.env) };
}

function reference(variable: unknown): string | undefined {
  const name = textOf(variable);
  return name && `\${${name}}`;
}
