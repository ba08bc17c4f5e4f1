import { type Advice, LIMITS } from '@sluice/contracts';
import { asObject, asString, type JsonObject } from '@sluice/protocol';

const SAYS_WHEN =
  /\b(?:when|whenever|if you|if the user|useful|instead|prefer|(?:use|used|call) (?:this|it|for|to|before|after))\b/i;
const TYPING_KEYWORDS = ['type', 'enum', 'const', '$ref', 'anyOf', 'oneOf', 'allOf'];
const MAX_NAMED = 10;

/** What makes a definition hard for a model to choose or to call. It is advice only, and decides nothing. */
export function adviceOn({ shown, tokens }: { readonly shown: JsonObject; readonly tokens: number }): Advice[] {
  const parameters = Object.entries(asObject(asObject(shown.inputSchema).properties));
  const lacking = (has: (schema: JsonObject) => boolean) =>
    parameters.filter(([, schema]) => !has(asObject(schema))).map(([name]) => name);
  return [
    ...onDescription(asString(shown.description)?.trim()),
    ...naming('parameters.undescribed', 'No description', lacking(isDescribed)),
    ...naming('parameters.untyped', 'No type', lacking(isTyped)),
    ...onSize(tokens),
  ];
}

// A reference may lead to a description, and advice that is wrong is worse than none.
function isDescribed(schema: JsonObject): boolean {
  return Boolean(asString(schema.description)?.trim()) || '$ref' in schema;
}

function isTyped(schema: JsonObject): boolean {
  return TYPING_KEYWORDS.some((keyword) => keyword in schema);
}

function onDescription(description: string | undefined): Advice[] {
  if (!description)
    return [{ code: 'description.missing', message: 'It has no description, so a model has only its name to go by.' }];
  if (SAYS_WHEN.test(description)) return [];
  return [
    {
      code: 'description.no_when',
      message: 'The description does not say when to use it. Add a sentence such as "Use this when…".',
    },
  ];
}

function naming(code: Advice['code'], fault: string, names: readonly string[]): Advice[] {
  if (names.length === 0) return [];
  const rest = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '';
  return [
    {
      code,
      message: `${fault} for ${names.slice(0, MAX_NAMED).join(', ')}${rest}, so a model must guess what to send.`,
    },
  ];
}

function onSize(tokens: number): Advice[] {
  if (tokens <= LIMITS.advisedToolTokens) return [];
  const message = `It costs over ${LIMITS.advisedToolTokens} tokens in every list. Shorten the description, or freeze arguments in a variant.`;
  return [{ code: 'definition.oversized', message }];
}
