import type { Command } from 'commander';
import { onTenant } from '../remote/flags.ts';
import type { ImportFlags } from './import.ts';

export function addImportCommand(program: Command): void {
  onTenant(program.command('import'))
    .description(
      "register the servers in a client's config file; exits with 0 if all are in, 2 if only some, and 1 if none",
    )
    .argument(
      '<file>',
      'of Claude, Cursor, VS Code, Windsurf, Gemini CLI, OpenCode, Codex or Zed; - for standard input',
    )
    .option('--dry-run', 'show what would be imported, and change nothing')
    .option(
      '--set <NAME=value>',
      "a placeholder's value, or NAME alone for this shell's variable; may be repeated",
      (value: string, earlier?: string[]) => [...(earlier ?? []), value],
    )
    .option('-y, --yes', 'ask nothing, even on a terminal')
    .option('--json', 'print the report as JSON, and ask nothing')
    .action(async (file: string, flags: ImportFlags) => (await import('./import.ts')).importFile(file, flags));
}
