import { Cable } from 'lucide-react';
import type { Section } from '../shell/section.ts';

export const connect: Section = {
  path: 'connect',
  label: 'Connect',
  icon: Cable,
  pages: { '': () => import('./connect-page.tsx') },
};
