import { Problem } from '@sluice/contracts';
import type { FastifyRequest } from 'fastify';
import { etagOf } from './versioned.ts';

/** A request's `If-Match` and `If-None-Match`, to be checked under the tenant's lock. */
export class Preconditions {
  static of({ headers }: FastifyRequest): Preconditions | undefined {
    const { 'if-match': ifMatch, 'if-none-match': ifNoneMatch } = headers;
    return (ifMatch ?? ifNoneMatch) === undefined ? undefined : new Preconditions(ifMatch, ifNoneMatch);
  }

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
