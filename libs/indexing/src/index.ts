export type { Listing } from './fetch-listing.ts';
export * from './listing-warnings.ts';
export * from './server-probe.ts';
export * from './show-failure.ts';
