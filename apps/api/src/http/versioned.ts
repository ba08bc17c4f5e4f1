import { hash } from 'node:crypto';
import { applyDecorators, HttpCode } from '@nestjs/common';
import { ApiCreatedResponse, ApiHeader, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import { canonicalJson } from '@sluice/protocol';
import type { z } from 'zod';

/** A named thing as it stands, with the revision that is its `ETag`. */
export class Versioned<Body> {
  constructor(
    readonly body: Body,
    readonly revision: number,
    readonly created = false,
  ) {}
}

export function etagOf(revision: number): string {
  return `"${revision}"`;
}

/** A tenant's own version rises with every change inside it, so its title and settings are tagged by their content. */
export function revisionOf(content: object): number {
  return hash('sha256', canonicalJson(content), 'buffer').readUIntBE(0, 6);
}

const IfMatchHeader = () =>
  ApiHeader({ name: 'If-Match', required: false, description: 'The ETag that was last read.' });

export function Answers(standardSchema: z.ZodType): MethodDecorator {
  return applyDecorators(HttpCode(200), ApiOkResponse({ standardSchema }));
}

export function AnswersPut(standardSchema: z.ZodType): MethodDecorator {
  return applyDecorators(
    IfMatchHeader(),
    ApiCreatedResponse({ standardSchema, description: 'New.' }),
    ApiOkResponse({ standardSchema, description: 'Replaced, or already so.' }),
  );
}

export function AnswersDelete(): MethodDecorator {
  return applyDecorators(HttpCode(204), IfMatchHeader(), ApiNoContentResponse());
}

/** Describes an answer that is not JSON. */
export function AnswersText(...types: string[]): MethodDecorator {
  return ApiOkResponse({ content: Object.fromEntries(types.map((type) => [type, { schema: { type: 'string' } }])) });
}
