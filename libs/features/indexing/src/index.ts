export { fetchListing, type Listing } from './fetch-listing.ts';
export { fetchOffers } from './fetch-offers.ts';
export * from './listing-warnings.ts';
export * from './server-probe.ts';
export * from './show-failure.ts';
