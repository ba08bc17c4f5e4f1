import { Wrench } from 'lucide-react';
import type { Section } from '../shell/section.ts';

export const tools: Section = {
  path: 'tools',
  label: 'Tools',
  icon: Wrench,
  permission: 'config:read',
  pages: { '': () => import('./tools-page.tsx'), ':server/:tool': () => import('./tool-page.tsx') },
};
