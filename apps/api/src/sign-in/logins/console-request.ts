import { createParamDecorator } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { requireConsole } from '../../auth/session-cookie.ts';

/** A request of the console's, whose answer may set cookies. */
export interface ConsoleRequest {
  readonly request: FastifyRequest;
  readonly reply: FastifyReply;
}

/** Refuses other sites, which could otherwise sign a visitor in to an account of their own. */
export const FromConsole = createParamDecorator((_: unknown, context): ConsoleRequest => {
  const http = context.switchToHttp();
  const request = http.getRequest<FastifyRequest>();
  requireConsole(request);
  return { request, reply: http.getResponse<FastifyReply>() };
});
