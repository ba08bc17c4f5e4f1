import { z } from 'zod';
import { PROBLEM_STATUS, type ProblemCode } from './codes.ts';

export const ProblemBody = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.string(),
    detail: z.string(),
    requestId: z.string().optional().describe("With a status of 500 or more: what to look for in Sluice's log."),
    errors: z.array(z.object({ field: z.string(), message: z.string(), line: z.int().optional() })).optional(),
  })
  .meta({ id: 'Problem' });
export type ProblemBody = z.infer<typeof ProblemBody>;

export interface FieldError {
  readonly field: string;
  readonly message: string;
  /** The line is given when the body is a file. */
  readonly line?: number | undefined;
}

/** A failure whose message is meant for the caller. It is answered as an RFC 9457 problem. */
export class Problem extends Error {
  constructor(
    readonly code: ProblemCode,
    detail: string,
    readonly errors: readonly FieldError[] = [],
  ) {
    super(detail);
  }

  static at(field: string, code: ProblemCode, message: string): Problem {
    return new Problem(code, `${field}: ${message}`, [{ field, message }]);
  }

  static notFound(kind: string, name: string): Problem {
    return new Problem('resource.not_found', `There is no ${kind} ${JSON.stringify(name.slice(0, 100))}.`);
  }

  get status(): number {
    return PROBLEM_STATUS[this.code];
  }

  toJSON(): ProblemBody {
    return {
      type: `urn:sluice:problem:${this.code}`,
      title: this.code,
      status: this.status,
      code: this.code,
      detail: this.message,
      ...(this.errors.length > 0 && { errors: [...this.errors] }),
    };
  }
}
