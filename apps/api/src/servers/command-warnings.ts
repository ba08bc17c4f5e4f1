import type { ServerAddress } from '@sluice/contracts';
import { unpinnedWarnings } from '@sluice/definition-scan';
import type { Target } from '@sluice/mcp-client';
import { maskArguments } from '@sluice/secrets';

export function commandWarnings(address: ServerAddress, target: Target): string[] {
  if (target.kind !== 'command') return [];
  const warnings = unpinnedWarnings(target.command, maskArguments(target.args));
  if (!('template' in address) || warnings.length === 0) return warnings;
  // A template's command is the operator's to see, and the values filled into it are secrets.
  return [`The template ${address.template} does not pin its package's version, so it may run new code at any start.`];
}
