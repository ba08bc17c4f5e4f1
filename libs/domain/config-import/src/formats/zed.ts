import { type Entry, isTable, type Table } from './model.ts';
import { entriesOf } from './server-table.ts';

const EXTENSION = 'It is an extension of Zed, so the file has neither its URL nor its command.';

/** Earlier versions of Zed keep the program's `path`, `args` and `env` inside `command`. */
export function zed(document: Table): Entry[] {
  return entriesOf(document.context_servers).map(({ name, fields }) => {
    if (!isTable(fields)) return { name, fields };
    const { command, url, enabled } = fields;
    if (isTable(command)) return { name, fields: { ...fields, ...command, command: command.path } };
    return (command ?? url) || enabled === false ? { name, fields } : { name, fields: undefined, fault: EXTENSION };
  });
}
