import { LayoutDashboard } from 'lucide-react';
import type { Section } from '../shell/section.ts';

export const overview: Section = {
  path: 'overview',
  label: 'Overview',
  icon: LayoutDashboard,
  permission: 'config:read',
  pages: { '': () => import('./overview-page.tsx') },
};
