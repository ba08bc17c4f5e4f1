import { generateCode, type ValidatorCode } from '@sluice/catalog';
import { asObject, parseJson } from '@sluice/protocol';

export function generateValidator(json: string): Record<'checking' | 'explaining', ValidatorCode> {
  const schema = asObject(parseJson(json));
  return { checking: generateCode(schema, false), explaining: generateCode(schema, true) };
}
