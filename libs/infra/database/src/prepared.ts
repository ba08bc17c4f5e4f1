import { hash } from 'node:crypto';
import type pg from 'pg';

/** For a fixed statement that runs so often that planning it each time would cost more than running it. */
export function prepared(text: string, values: unknown[]): pg.QueryConfig {
  return { name: hash('sha1', text), text, values };
}
