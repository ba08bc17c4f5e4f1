/** The stateless revision. Everything before it is called legacy. */
export const MODERN_VERSION = '2026-07-28';

export const NEWEST_LEGACY_VERSION = '2025-11-25';

/** What a request with no version header is taken to speak, and the only revision with batches. */
export const ASSUMED_LEGACY_VERSION = '2025-03-26';

export const LEGACY_VERSIONS: readonly string[] = [
  NEWEST_LEGACY_VERSION,
  '2025-06-18',
  ASSUMED_LEGACY_VERSION,
  '2024-11-05',
];

export const SUPPORTED_VERSIONS: readonly string[] = [MODERN_VERSION, ...LEGACY_VERSIONS];
