import type { ReactNode } from 'react';
import { useTenant } from '../api/session.ts';
import { TextLink } from '../ui/text-link.tsx';

export function RecordLink({ id, children = id }: { id: string; children?: ReactNode }) {
  const { to } = useTenant();
  return <TextLink to={`${to('audit')}?id=${id}`}>{children}</TextLink>;
}
