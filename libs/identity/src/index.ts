export { ClaimMapping } from '@sluice/contracts';
export * from './admit-identity.ts';
export * from './claims.ts';
export * from './trusted/admit-subject.ts';
export * from './trusted/find-key-set.ts';
export * from './trusted/issuer-keys.ts';
export * from './trusted/map-scopes.ts';
export * from './trusted/verify-jwt.ts';
