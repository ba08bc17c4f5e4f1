import { hash } from 'node:crypto';
import type pg from 'pg';

/** Names a fixed statement, so that PostgreSQL plans it only once on each connection. */
export function prepared(text: string, values: unknown[]): pg.QueryConfig {
  return { name: hash('sha1', text), text, values };
}
