export { Coalescer } from './coalescing/coalescer.ts';
