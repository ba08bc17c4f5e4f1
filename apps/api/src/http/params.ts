import { Param } from '@nestjs/common';
import { Name, Problem } from '@sluice/contracts';
import { ApiParam } from '@nestjs/swagger';
import { z } from 'zod';

/** A path parameter, checked against its schema. The error names it, which Nest's own pipe can't do. */
export function PathParam(name: string, schema: z.ZodType<string> = Name): ParameterDecorator {
  const transform = (value: unknown): string => {
    const { data, error } = schema.safeParse(value);
    if (error) throw Problem.at(name, 'request.invalid', error.issues[0]!.message);
    return data;
  };
  return (target, key, index) => {
    Param(name, { transform })(target, key, index);
    ApiParam({ name, type: String })(target, key!, Object.getOwnPropertyDescriptor(target, key!)!);
  };
}

/** What is not an id can't name anything. */
export function requireId(kind: string, id: string): string {
  if (!z.guid().safeParse(id).success) throw Problem.notFound(kind, id);
  return id;
}
