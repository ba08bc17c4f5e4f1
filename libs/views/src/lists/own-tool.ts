import type { Refusal } from '@sluice/admission';
import { Definition } from '@sluice/catalog';
import type { Effect, Permission } from '@sluice/contracts';
import { countTokens } from '@sluice/ledger';
import { asObject, type JsonObject, stringifyJson } from '@sluice/protocol';

/** A tool that Sluice answers itself: a meta-tool, or one of the control plane's. */
export class OwnTool {
  readonly name: string;
  readonly json: string;
  readonly effect: Effect;
  readonly definition: Definition;
  #tokens: number | undefined;

  constructor(
    /** `name` must come first, as in every listed tool. */
    readonly shown: JsonObject & { readonly name: string },
    /** Without it the tool doesn't exist for a caller. */
    readonly permission?: Permission,
  ) {
    this.name = shown.name;
    this.json = stringifyJson(shown);
    this.effect = asObject(shown.annotations).readOnlyHint ? 'read' : 'write';
    this.definition = new Definition(this.name, '', this.json);
  }

  get tokens(): number {
    return (this.#tokens ??= countTokens(this.json));
  }
}

export interface OwnAnswer {
  readonly text: string;
  readonly structured?: JsonObject;
  /** Makes the answer a refusal. */
  readonly code?: Refusal['code'];
  /** For the audit record. */
  readonly detail?: JsonObject;
}

export function jsonAnswer(structured: JsonObject): OwnAnswer {
  return { text: stringifyJson(structured), structured };
}
