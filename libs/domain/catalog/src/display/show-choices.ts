import { asArray, asObject, type JsonObject } from '@sluice/protocol';

/** A connection as one caller chooses it. */
export interface Choice {
  readonly id: string;
  /** The connection's name, with `shared.` before it if one of the caller's own has the same. */
  readonly value: string;
  readonly label: string;
  readonly personal: boolean;
}

const MAX_NOTED = 5;

export function describeChoice({ value, label }: Choice): string {
  return `${value} (${label})`;
}

/** Search ignores "set", "connection" and "more" in descriptions, so the note must use no other words of its own. */
export function noteOnChoices(choices: readonly Choice[]): string {
  const rest = choices.length > MAX_NOTED ? `, +${choices.length - MAX_NOTED} more` : '';
  return `Set connection: ${choices.slice(0, MAX_NOTED).map(describeChoice).join(', ')}${rest}.`;
}

export function withChoiceArgument(schema: JsonObject, choices: readonly Choice[], argument: string): JsonObject {
  const description = `The account to use. If the user hasn't said which, ask. ${choices.map(describeChoice).join(', ')}`;
  return {
    ...schema,
    properties: {
      ...asObject(schema.properties),
      [argument]: { type: 'string', enum: choices.map(({ value }) => value), description },
    },
    required: [...asArray(schema.required), argument],
  };
}
