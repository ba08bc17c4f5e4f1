import { hash } from 'node:crypto';
import { Name } from '@sluice/contracts';
import type { Entry } from './formats/model.ts';

const LONGEST = Name.maxLength!;
const SUFFIX_LENGTH = 6;

export function cleanName(name: string): string {
  if (Name.safeParse(name).success) return name;
  return name
    .slice(0, 4 * LONGEST)
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-/, '')
    .slice(0, LONGEST)
    .replace(/-$/, '');
}

/** A contested name goes to the user's server before a project's, and to a valid name before a cleaned one. */
export function byClaim(a: Entry, b: Entry): number {
  const rank = (entry: Entry) =>
    `${Number(entry.project !== undefined)}${Number(cleanName(entry.name) !== entry.name)}${originOf(entry)}`;
  return Number(rank(a) > rank(b)) - Number(rank(a) < rank(b));
}

/** A suffix comes from the entry's own name and project, so it is the same wherever the entry stands in its file. */
export function freeName(entry: Entry, taken: ReadonlySet<string>): string {
  const clean = cleanName(entry.name);
  let [name, seed] = [clean, originOf(entry)];
  while (name === '' || taken.has(name)) {
    seed = hash('sha256', seed);
    name = `${clean.slice(0, LONGEST - SUFFIX_LENGTH - 1) || 'server'}-${seed.slice(0, SUFFIX_LENGTH)}`;
  }
  return name;
}

function originOf({ name, project = '' }: Entry): string {
  return `${project}\n${name}`;
}
