import { Snowflake } from 'lucide-react';
import type { Section } from '../shell/section.ts';

export const freezes: Section = {
  path: 'freezes',
  label: 'Freeze',
  icon: Snowflake,
  permission: 'config:read',
  pages: { '': () => import('./freezes-page.tsx') },
};
