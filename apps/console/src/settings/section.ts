import { Settings } from 'lucide-react';
import type { Section } from '../shell/section.ts';

export const settings: Section = {
  path: 'settings',
  label: 'Settings',
  icon: Settings,
  permission: 'config:read',
  pages: { '': () => import('./settings-page.tsx') },
};
