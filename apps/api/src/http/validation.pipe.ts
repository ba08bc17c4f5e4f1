import { StandardSchemaValidationPipe } from '@nestjs/common';
import { type FieldError, Problem } from '@sluice/contracts';
import type { z } from 'zod';

export const MAX_ERRORS = 20;

export function fieldErrors(issue: z.core.$ZodIssue): FieldError[] {
  const at = (...keys: string[]) => [...issue.path, ...keys].map(String).join('.').slice(0, 200) || 'body';
  if (issue.code === 'unrecognized_keys')
    return issue.keys.map((key) => ({ field: at(key), message: 'Unknown field.' }));
  return [{ field: at(), message: (issue.code === 'invalid_key' && issue.issues[0]?.message) || issue.message }];
}

export const validationPipe = new StandardSchemaValidationPipe({
  exceptionFactory(issues) {
    const errors = (issues as z.core.$ZodIssue[]).slice(0, MAX_ERRORS).flatMap(fieldErrors).slice(0, MAX_ERRORS);
    return new Problem('request.invalid', errors.map(({ field, message }) => `${field}: ${message}`).join(' '), errors);
  },
});
