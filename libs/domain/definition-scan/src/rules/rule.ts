import type { DefinitionKind, Severity } from '@sluice/contracts';
import type { Passage } from '../text/passages.ts';

export interface ScanContext {
  readonly kind?: DefinitionKind;
  /** Each other server's name, and the names of its tools. */
  readonly otherServers?: ReadonlyMap<string, ReadonlySet<string>>;
}

export interface Subject extends ScanContext {
  readonly name: string;
  /** What the definition says that it is for: the words of its name, and its first sentence. */
  readonly purpose: string;
  /** How many of the definition's sentences have each stem. */
  readonly mentions: ReadonlyMap<string, number>;
  /** The words in the names of the parameters that could carry text. */
  readonly textInputs: ReadonlySet<string>;
}

export interface Rule {
  readonly id: string;
  readonly summary: string;
  readonly judge: (passage: Passage, subject: Subject) => Severity | undefined;
}
