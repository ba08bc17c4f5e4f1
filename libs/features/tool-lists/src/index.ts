export * from './lists/control-tools.ts';
export * from './lists/introduction.ts';
export * from './lists/offer-lists.ts';
export type * from './lists/wire-list.ts';
export * from './lists/listing.ts';
export * from './lists/built-in-tool.ts';
export * from './search/searches.ts';
export * from './lists/viewer.ts';
export * from './views.module.ts';
