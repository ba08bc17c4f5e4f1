import { Badge } from '@mantine/core';
import type { Schemas } from '../api/client.ts';

export type Definition = Schemas['Definition'];

export const KINDS = {
  tool: 'Tool',
  prompt: 'Prompt',
  resource: 'Resource',
  template: 'Resource template',
  instructions: 'Instructions',
} as const;

export const MEANWHILE = {
  hidden: 'No model sees it.',
  'stand-in': 'Models still get the approved version.',
  suspended: 'It is suspended, and calls to it are refused.',
} as const;

const STATUSES = {
  held: ['yellow', 'Held'],
  approved: ['green', 'Approved'],
  rejected: ['red', 'Rejected'],
  superseded: ['gray', 'Superseded'],
} as const;

export function nameOf({ kind, tool }: Definition): string {
  return kind === 'instructions' ? KINDS.instructions : tool;
}

export function isFlagged({ findings }: Definition): boolean {
  return findings.some(({ severity }) => severity === 'high');
}

export function DefinitionStatus({ status }: Pick<Definition, 'status'>) {
  const [color, label] = STATUSES[status];
  return <Badge color={color}>{label}</Badge>;
}
