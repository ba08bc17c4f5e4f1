export * from './find-credential.ts';
export * from './mask-result.ts';
export { type MaskCounts, TooMuchText } from './masker.ts';
export * from './known-credentials.ts';
