import { Send } from 'lucide-react';
import type { Section } from '../shell/section.ts';

export const sinks: Section = {
  path: 'sinks',
  label: 'Sinks',
  icon: Send,
  permission: 'config:read',
  pages: {
    '': () => import('./sinks-page.tsx'),
    _new: () => import('./new-sink-page.tsx'),
    ':name': () => import('./sink-page.tsx'),
  },
};
