import { ScanSearch } from 'lucide-react';
import type { Section } from '../shell/section.ts';

export const review: Section = {
  path: 'review',
  label: 'Review',
  icon: ScanSearch,
  permission: 'config:read',
  pages: { '': () => import('./queue-page.tsx'), ':id': () => import('./definition-page.tsx') },
};
