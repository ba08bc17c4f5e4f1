import { Gauge } from 'lucide-react';
import type { Section } from '../shell/section.ts';

/** It needs no permission, since every member may see its own windows. */
export const context: Section = {
  path: 'context',
  label: 'Context',
  icon: Gauge,
  pages: {
    '': () => import('./price/price-page.tsx'),
    windows: () => import('./windows/windows-page.tsx'),
    'windows/:id': () => import('./windows/window-page.tsx'),
  },
};
