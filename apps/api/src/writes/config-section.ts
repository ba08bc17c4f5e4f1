import type { Permission } from '@sluice/contracts';
import type { TenantRow, Transaction } from '@sluice/database';
import type { JsonObject } from '@sluice/protocol';
import type { TenantKeys } from '@sluice/secrets';
import type { z } from 'zod';
import type { Actor } from '../auth/actor.ts';
import { Preconditions } from '../http/preconditions.ts';

/** The document as a whole has a tag, and its things need none. */
export const ALWAYS = new Preconditions();

export interface Reading {
  readonly tx: Transaction;
  readonly tenant: TenantRow;
  readonly keys: TenantKeys;
}

/** One thing as it is stored, with its secrets open. */
export interface Item<Spec = JsonObject> {
  /** What stands for each `*` in its part's place. */
  readonly names: readonly string[];
  readonly spec: Spec;
  /** It came to be by itself, so it is neither exported nor pruned. */
  readonly unlisted?: boolean;
}

/** One kind of thing in a configuration. It is written through the service of its own routes, with the same checks and records. */
export interface Part<Spec extends JsonObject = JsonObject> {
  /** Where its things are in the document, such as `servers.*.variants.*`. */
  readonly place: string;
  readonly schema: z.ZodObject & z.ZodType<Spec>;
  readonly permission: Permission;
  /** The places of its secrets, within one thing. */
  readonly secrets?: readonly string[];
  /** Its `url` and `args` are secrets too, where they hold one. */
  readonly hasAddress?: boolean;
  /** Whom its secrets are sent to. A stored one never follows its reference to another party. */
  partyOf?(spec: Spec): unknown;
  read(reading: Reading): Promise<Item<Spec>[]>;
  /** Resolves to a secret, if this made one. */
  put(caller: Actor, names: readonly string[], spec: Spec): Promise<unknown>;
  remove?(caller: Actor, names: readonly string[]): Promise<unknown>;
}

/** Lets the parts stand in one list, each checked against its own spec. */
export function part<Spec extends JsonObject>(definition: Part<Spec>): Part {
  return definition;
}

export function unlessEmpty<Values extends object>(values: Values | undefined): Values | undefined {
  return values && Object.keys(values).length > 0 ? values : undefined;
}
