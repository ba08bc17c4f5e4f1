import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import type { Permission } from '../api/session.ts';

/** One entry of the navigation, with the pages below it. */
export interface Section {
  /** Below the tenant, or below `/operator`. */
  readonly path: string;
  readonly label: string;
  readonly icon: LucideIcon;
  /** Without it the entry is hidden, and its pages say what is missing. */
  readonly permission?: Permission;
  /** By their path below the section's. Each is loaded when it is first shown. */
  readonly pages: Readonly<Record<string, () => Promise<{ default: ComponentType }>>>;
}
