// Takes a webhook sink's batches, and fails the run if a sequence number is skipped.
import { serveJson } from '../lib/serve-json.ts';

let newest: number | undefined;

serveJson((body) => {
  for (const { seq } of (JSON.parse(body) as { records: { seq: number }[] }).records) {
    if (newest !== undefined && seq > newest + 1) throw new Error(`Record ${seq} came after ${newest}.`);
    newest = seq;
  }
  return '{}';
});
