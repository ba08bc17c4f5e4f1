export const EVENT_STREAM_HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-cache, no-transform',
  'x-accel-buffering': 'no',
} as const;

export const KEEP_ALIVE_FRAME = ': keep-alive\n\n';

/** Well under the 30 to 60 s after which load balancers close a silent connection. */
export const KEEP_ALIVE_MS = 10_000;

/** Compact JSON has no line breaks, so one `data` line holds it. */
export function eventFrame(json: string): string {
  return `event: message\ndata: ${json}\n\n`;
}
