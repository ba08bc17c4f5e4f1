export * from './catalog-tool.ts';
export { Definition } from './definition.ts';
export * from './effect.ts';
export * from './exposed-names.ts';
export * from './read-listed-tool.ts';
export { mirrors, paramHeaders } from './schema/param-headers.ts';
export * from './words.ts';
export * from './tools-of-server.ts';
export { sizeOfPattern } from './schema/patterns.ts';
