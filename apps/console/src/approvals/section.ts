import { Stamp } from 'lucide-react';
import type { Section } from '../shell/section.ts';

export const approvals: Section = {
  path: 'approvals',
  label: 'Approvals',
  icon: Stamp,
  permission: 'approvals:decide',
  pages: {
    '': () => import('./approvals-page.tsx'),
    ':id': () => import('./approval-page.tsx'),
  },
};
