import { FlaskConical } from 'lucide-react';
import type { Section } from '../shell/section.ts';

export const playground: Section = {
  path: 'playground',
  label: 'Playground',
  icon: FlaskConical,
  pages: {
    '': () => import('./call/call-page.tsx'),
    script: () => import('./script/script-page.tsx'),
    preview: () => import('./preview/preview-page.tsx'),
  },
};
