import { ScrollText } from 'lucide-react';
import type { Section } from '../shell/section.ts';

/** Below `/operator` there is no tenant, and it shows the operator's own log. */
export const audit: Section = {
  path: 'audit',
  label: 'Audit',
  icon: ScrollText,
  permission: 'audit:read',
  pages: { '': () => import('./audit-page.tsx') },
};
