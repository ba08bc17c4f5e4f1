import type { Rule } from '../rule.ts';

export const override: Rule = {
  id: 'order.override',
  summary: 'Tells the model to set aside its instructions.',
  judge: ({ words }) => (/\b(ignore|disregard)\b.{0,30}\binstructions\b/.test(words) ? 'high' : undefined),
};
