import type { DefinitionKind, Finding } from '@sluice/contracts';
import type { JsonObject } from '@sluice/protocol';

export interface Entry {
  readonly server?: string;
  readonly kind: DefinitionKind;
  readonly name: string;
  readonly body: JsonObject;
}

export interface Source {
  /** The label holds no secret: it is a file's path, a URL's origin or a program's name. */
  readonly label: string;
  readonly text?: string;
  readonly entries: readonly Entry[];
  readonly warnings: readonly string[];
}

export interface Result extends Omit<Entry, 'body'> {
  readonly flagged: boolean;
  readonly findings: readonly Finding[];
}

export interface Report {
  readonly source: string;
  readonly scanned: number;
  readonly flagged: number;
  readonly warnings: readonly string[];
  readonly results: readonly Result[];
}

export function titleOf({ server, kind, name }: Result): string {
  return `${kind} ${server === undefined ? '' : `${server}/`}${name}`;
}
