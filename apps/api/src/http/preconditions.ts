import { createParamDecorator } from '@nestjs/common';
import { Problem } from '@sluice/contracts';
import type { FastifyRequest } from 'fastify';
import { etagOf } from './versioned.ts';

/** A request's `If-Match` and `If-None-Match`, to be checked under the tenant's lock. */
export class Preconditions {
  constructor(
    private readonly ifMatch?: string,
    private readonly ifNoneMatch?: string,
  ) {}

  check(current: { readonly revision: number } | null): void {
    // A proxy that compresses an answer makes its tag weak, and clients send back what they got.
    const matches = (header: string) =>
      current !== null &&
      header.split(',').some((tag) => ['*', etagOf(current.revision)].includes(tag.trim().replace(/^W\//, '')));
    if (this.ifMatch !== undefined && !matches(this.ifMatch)) {
      throw new Problem(
        'precondition.failed',
        'It has changed since you read it. Read it again, and redo your change.',
      );
    }
    if (this.ifNoneMatch !== undefined && matches(this.ifNoneMatch)) {
      throw new Problem('precondition.failed', 'It exists already.');
    }
  }
}

export const Conditions = createParamDecorator((_: unknown, context) => {
  const { headers } = context.switchToHttp().getRequest<FastifyRequest>();
  return new Preconditions(headers['if-match'], headers['if-none-match']);
});
