import { STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import { Problem } from '@sluice/contracts';
import { REQUEST_ID_HEADER } from '@sluice/telemetry';
import type { FastifyReply } from 'fastify';

const PROBLEM_TYPE = 'application/problem+json';

/** Answers a request that never got as far as the api's own filter. */
export function writeProblem({ raw, request: { id: requestId } }: FastifyReply, problem: Problem): void {
  const body = problem.status < 500 ? problem : { ...problem.toJSON(), requestId };
  raw.statusCode = problem.status;
  raw.setHeader('content-type', `${PROBLEM_TYPE}; charset=utf-8`).setHeader(REQUEST_ID_HEADER, requestId);
  raw.end(JSON.stringify(body));
}

/** The router refuses such a path before any hook can see it. */
export function refuseBadPath(_error: unknown, _request: unknown, reply: FastifyReply): void {
  writeProblem(reply, new Problem('request.invalid', 'The path is too long, or is not percent-encoded UTF-8.'));
}

/** Node's parser refuses such bytes before there is a request, so the answer is written to the socket. */
export function refuseBadHttp({ code }: { code?: string }, socket: Socket): void {
  const problem = problemOfParser(code);
  const body = JSON.stringify(problem);
  const head = [
    `HTTP/1.1 ${problem.status} ${STATUS_CODES[problem.status]}`,
    `Content-Type: ${PROBLEM_TYPE}`,
    `Content-Length: ${Buffer.byteLength(body)}`,
    'Connection: close',
  ];
  if (socket.writable && code !== 'ECONNRESET') socket.write(`${head.join('\r\n')}\r\n\r\n${body}`);
  socket.destroy();
}

function problemOfParser(code: string | undefined): Problem {
  if (code === 'ERR_HTTP_REQUEST_TIMEOUT')
    return new Problem('request.timeout', 'The request took too long to arrive.');
  if (code === 'HPE_HEADER_OVERFLOW')
    return new Problem('request.headers_too_large', 'The URL and the headers are too long.');
  return new Problem('request.invalid', 'The request is not valid HTTP. A header may hold a control character.');
}
