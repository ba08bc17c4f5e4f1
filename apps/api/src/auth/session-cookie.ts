import { CONSOLE_HEADER, LIMITS, Problem } from '@sluice/contracts';
import type { Settings } from '@sluice/runtime';
import { parse, serialize } from 'cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';

/** Cookies ignore ports, so two installations on one host need two names. */
function nameOf({ publicUrl }: Settings): string {
  const { port } = new URL(publicUrl);
  return port ? `sluice_session_${port}` : 'sluice_session';
}

export function sessionCookieOf(request: FastifyRequest, settings: Settings): string | undefined {
  const secret = parse(request.headers.cookie ?? '')[nameOf(settings)];
  if (secret !== undefined && !['GET', 'HEAD'].includes(request.method)) requireConsole(request);
  return secret;
}

export function requireConsole({ headers }: FastifyRequest): void {
  if (headers[CONSOLE_HEADER] === undefined || (headers['sec-fetch-site'] ?? 'same-origin') !== 'same-origin') {
    throw new Problem('origin.denied', 'A session can be used only by the console. Programs send a key as bearer.');
  }
}

/** Without a secret, the cookie is removed. */
export function setSessionCookie(reply: FastifyReply, settings: Settings, secret?: string): void {
  const { protocol, pathname } = new URL(settings.publicUrl);
  const maxAge = secret ? LIMITS.sessionMs / 1000 : 0;
  const options = {
    httpOnly: true,
    sameSite: 'strict',
    secure: protocol === 'https:',
    path: pathname,
    maxAge,
  } as const;
  reply.header('set-cookie', serialize(nameOf(settings), secret ?? '', options));
}
