export { fetchListing, type Listing } from './fetch-listing.ts';
export { fetchResourcesAndPrompts } from './fetch-resources-prompts.ts';
export * from './listing-warnings.ts';
export * from './reading/batches.ts';
export * from './reading/listing-pool.ts';
export * from './reading/listing-reader.ts';
export { bodyOf, type ListedEntry } from './reading/read-entries.ts';
export * from './server-probe.ts';
export * from './show-failure.ts';
