import { connect } from '../connect/section.ts';
import { overview } from '../overview/section.ts';
import type { Section } from './section.ts';

/** In the order of the navigation. */
export const TENANT_SECTIONS: readonly Section[] = [overview, connect];

export const OPERATOR_SECTIONS: readonly Section[] = [];
