import { randomBytes } from 'node:crypto';
import { clusterUrl, query } from '@sluice/testing';

/** The URL of a new database, for a new owner with these attributes. */
export async function databaseOwnedBy(attributes: string): Promise<string> {
  const url = new URL(clusterUrl());
  const [name, password] = [`owner_${randomBytes(6).toString('hex')}`, randomBytes(12).toString('hex')];
  await query(url.href, `CREATE ROLE ${name} LOGIN PASSWORD '${password}' ${attributes}`);
  await query(url.href, `CREATE DATABASE ${name} OWNER ${name}`);
  return Object.assign(url, { username: name, password, pathname: name }).href;
}
