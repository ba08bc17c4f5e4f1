import { Problem } from '@sluice/contracts';
import { REQUEST_ID_HEADER } from '@sluice/telemetry';
import type { FastifyReply } from 'fastify';

export const PROBLEM_TYPE = 'application/problem+json';

export function sendProblem(reply: FastifyReply, problem: Problem): void {
  const { id: requestId, method, headers } = reply.request;
  // Browsers log every 404 as an error, also one that only answers "is there an override?".
  if (problem.status === 404 && method === 'GET' && headers.prefer === 'missing=no-content') {
    reply.code(204).send();
    return;
  }
  if (problem.status === 401) reply.header('www-authenticate', 'Bearer');
  const body = problem.status < 500 ? problem : { ...problem.toJSON(), requestId };
  reply.code(problem.status).type(PROBLEM_TYPE).send(JSON.stringify(body));
}

/** The router refuses such a path before any filter can see it. */
export function refuseBadPath(_error: unknown, _request: unknown, reply: FastifyReply): void {
  reply.header(REQUEST_ID_HEADER, reply.request.id);
  sendProblem(reply, new Problem('request.invalid', 'The path is too long, or is not percent-encoded UTF-8.'));
}
