import { ShieldCheck } from 'lucide-react';
import type { Section } from '../shell/section.ts';

export const access: Section = {
  path: 'access',
  label: 'Access',
  icon: ShieldCheck,
  permission: 'config:read',
  pages: {
    '': () => import('./roles/roles-page.tsx'),
    roles: () => import('./roles/roles-page.tsx'),
    'roles/:name': () => import('./roles/role-page.tsx'),
    principals: () => import('./principals/principals-page.tsx'),
    'principals/:name': () => import('./principals/principal-page.tsx'),
    keys: () => import('./keys/keys-page.tsx'),
    'keys/_new': () => import('./keys/new-key-page.tsx'),
    'keys/:id': () => import('./keys/key-page.tsx'),
    scopes: () => import('./scopes/scopes-page.tsx'),
    'scopes/:name': () => import('./scopes/scope-page.tsx'),
    endpoints: () => import('./endpoints/endpoints-page.tsx'),
    'endpoints/:name': () => import('./endpoints/endpoint-page.tsx'),
    oauth: () => import('../oauth/oauth-page.tsx'),
    'oauth/_new': () => import('../oauth/new-client-page.tsx'),
    explain: () => import('./explain/explain-page.tsx'),
  },
};
