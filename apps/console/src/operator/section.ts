import { Building2, SquareTerminal } from 'lucide-react';
import type { Section } from '../shell/section.ts';

export const tenants: Section = {
  path: 'tenants',
  label: 'Tenants',
  icon: Building2,
  pages: {
    '': () => import('./tenants-page.tsx'),
    _new: () => import('./new-tenant-page.tsx'),
    ':name': () => import('./tenant-page.tsx'),
  },
};

export const templates: Section = {
  path: 'templates',
  label: 'Templates',
  icon: SquareTerminal,
  pages: {
    '': () => import('./templates-page.tsx'),
    _new: () => import('./new-template-page.tsx'),
    ':name': () => import('./template-page.tsx'),
  },
};
