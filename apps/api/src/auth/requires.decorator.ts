import { applyDecorators, SetMetadata } from '@nestjs/common';
import { ApiBearerAuth, ApiDefaultResponse, ApiExtension, ApiOperation } from '@nestjs/swagger';
import { type Permission, ProblemBody } from '@sluice/contracts';

const BESIDE_PERMISSIONS = {
  operator: 'For the operator only.',
  member: 'For any principal of the tenant.',
  nothing: 'Open to anyone.',
};

export type Requirement = Permission | keyof typeof BESIDE_PERMISSIONS;

export const REQUIREMENT = Symbol('requirement');

/** Opens a route to those who have the permission. A route without this is closed to everyone. */
export function Requires(requirement: Requirement, summary: string): MethodDecorator {
  const descriptions: Partial<Record<Requirement, string>> = BESIDE_PERMISSIONS;
  return applyDecorators(
    SetMetadata(REQUIREMENT, requirement),
    ApiOperation({ summary, description: descriptions[requirement] ?? `Needs the permission \`${requirement}\`.` }),
    ApiExtension('x-permission', requirement),
    ...(requirement === 'nothing' ? [] : [ApiBearerAuth()]),
    ApiDefaultResponse({ description: 'An RFC 9457 problem.', standardSchema: ProblemBody }),
  );
}
