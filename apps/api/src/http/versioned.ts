import { applyDecorators, HttpCode } from '@nestjs/common';
import { ApiCreatedResponse, ApiHeader, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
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

/** For an answer that is not JSON. */
export function AnswersText(...types: string[]): MethodDecorator {
  return ApiOkResponse({ content: Object.fromEntries(types.map((type) => [type, { schema: { type: 'string' } }])) });
}
