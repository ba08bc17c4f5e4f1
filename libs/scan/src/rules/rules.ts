import type { Rule } from '../rule.ts';
import { confusable, invisible, padding } from './characters.ts';

import { override } from './override.ts';

export const RULES: readonly Rule[] = [override, invisible, confusable, padding];
