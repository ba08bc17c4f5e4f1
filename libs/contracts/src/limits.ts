const MB = 1024 * 1024;

/** Every fixed bound of the product. `docs/limits.md` is checked against this table. */
export const LIMITS = {
  mcpRequestBytes: 8 * MB,
  resultBytes: 48 * MB,
  restRequestBytes: 1 * MB,
  jsonDepth: 200,
  batchMessages: 50,

  toolsPerServer: 20_000,
  listingPages: 20_000,
  listingBytes: 64 * MB,
  listingTimeoutMs: 300_000,
  definitionBytes: 512 * 1024,
  toolNameLength: 256,
  schemaNodes: 5_000,
  schemaDepth: 64,
  validationSteps: 1_000_000,
  validationTimeoutMs: 1_000,
  patternInstructions: 200_000,
  patternSteps: 5_000_000,
  removedToolsPerTenant: 20_000,
  removedToolDays: 30,
  suggestions: 5,
  queryLength: 2_000,
  searchResults: 20,
  searchPatternInstructions: 1000,
  searchPatternSteps: 50_000_000,

  callTimeoutFactor: 10,
  callCeilingMs: 3_600_000,
  waitingCallsPerServer: 256,
  slotWaitMs: 10_000,
  connectTimeoutMs: 10_000,
  redirects: 3,
  streamsPerPrincipal: 100,

  auditWriteTimeoutMs: 5_000,
  auditQueueEntries: 100_000,

  receiverTimeoutMs: 20_000,
  receiverRequestBytes: 900 * 1024,
  receiverAnswerBytes: 4 * MB,
  receiverQuoteLength: 300,
  splunkAckTimeoutMs: 60_000,
  syslogMessageBytes: 8_000,
  syslogTailBytes: 1 * MB,

  bridgeInstancesPerTenant: 200,
  bridgeTicketMs: 30_000,
} as const;
