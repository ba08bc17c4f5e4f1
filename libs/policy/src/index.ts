export * from './access.ts';
export * from './caller-view.ts';
export * from './delegation.ts';
export * from './explain.ts';
export * from './patterns.ts';
export * from './role-warnings.ts';
export * from './rules.ts';
export { type OfferView, PROMPT_CHOICE } from './offer-view.ts';
