import type { Schemas } from '../../api/client.ts';

export function titleOf({ label, id }: Schemas['Key']): string {
  return label || `Key …${id.slice(-6)}`;
}
