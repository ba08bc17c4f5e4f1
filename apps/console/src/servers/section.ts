import { Server } from 'lucide-react';
import type { Section } from '../shell/section.ts';

export const servers: Section = {
  path: 'servers',
  label: 'Servers',
  icon: Server,
  permission: 'config:read',
  pages: {
    '': () => import('./servers-page.tsx'),
    _new: () => import('./new-server-page.tsx'),
    _import: () => import('./import/import-page.tsx'),
    ':name': () => import('./server-page.tsx'),
    ':name/edit': () => import('./edit-server-page.tsx'),
    ':name/connections/_new': () => import('./connections/new-connection-page.tsx'),
    ':name/connections/:connection': () => import('./connections/edit-connection-page.tsx'),
  },
};
