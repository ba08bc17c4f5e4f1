import { FileCode } from 'lucide-react';
import type { Section } from '../shell/section.ts';

export const configuration: Section = {
  path: 'configuration',
  label: 'Configuration',
  icon: FileCode,
  permission: 'config:read',
  pages: { '': () => import('./configuration-page.tsx') },
};
