export * from './hop.ts';
export * from './neighbours.ts';
export * from './peer.ts';
