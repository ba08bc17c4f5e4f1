import { applyDecorators, SetMetadata } from '@nestjs/common';
import { ApiBearerAuth, ApiDefaultResponse, ApiExtension, ApiOperation } from '@nestjs/swagger';
import { type Permission, ProblemBody } from '@sluice/contracts';

export type Requirement = Permission | 'operator';

export const REQUIREMENT = Symbol('requirement');

/** Opens a route to those who have the permission. A route without this is closed to everyone. */
export function Requires(requirement: Requirement, summary: string): MethodDecorator {
  const description =
    requirement === 'operator' ? 'For the operator only.' : `Needs the permission \`${requirement}\`.`;
  return applyDecorators(
    SetMetadata(REQUIREMENT, requirement),
    ApiOperation({ summary, description }),
    ApiExtension('x-permission', requirement),
    ApiBearerAuth(),
    ApiDefaultResponse({ description: 'An RFC 9457 problem.', standardSchema: ProblemBody }),
  );
}
