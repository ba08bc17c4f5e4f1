import { Link2 } from 'lucide-react';
import type { Section } from '../shell/section.ts';

export const accounts: Section = {
  path: 'accounts',
  label: 'My accounts',
  icon: Link2,
  pages: {
    '': () => import('./accounts-page.tsx'),
    '_new/:server': () => import('./new-account-page.tsx'),
    'edit/:server/:name': () => import('./edit-account-page.tsx'),
    'connect/:link': () => import('./link-page.tsx'),
    'connected/:server/:name': () => import('./connected-page.tsx'),
  },
};
