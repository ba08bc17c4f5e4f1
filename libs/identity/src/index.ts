export { ClaimMapping } from '@sluice/contracts';
export * from './admit-identity.ts';
export * from './claims.ts';
