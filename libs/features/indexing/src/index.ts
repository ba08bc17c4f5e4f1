export { fetchListing, type Listing } from './fetch-listing.ts';
export { fetchResourcesAndPrompts } from './fetch-resources-prompts.ts';
export * from './listing-warnings.ts';
export * from './server-probe.ts';
export * from './show-failure.ts';
