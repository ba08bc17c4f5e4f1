import { UserRound } from 'lucide-react';
import type { Section } from '../shell/section.ts';

export const myAccess: Section = {
  path: 'me',
  label: 'My access',
  icon: UserRound,
  pages: { '': () => import('./my-access-page.tsx') },
};
