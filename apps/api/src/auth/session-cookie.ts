import { CONSOLE_HEADER, LIMITS, Problem } from '@sluice/contracts';
import type { Settings } from '@sluice/installation';
import { parse, serialize, type SerializeOptions } from 'cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';

/** Cookies ignore ports, so two installations on one host need two names. */
export function cookieNameOf({ publicUrl }: Settings, purpose = 'session'): string {
  const { port } = new URL(publicUrl);
  return port ? `sluice_${purpose}_${port}` : `sluice_${purpose}`;
}

export function sessionCookieOf(request: FastifyRequest, settings: Settings): string | undefined {
  const secret = parse(request.headers.cookie ?? '')[cookieNameOf(settings)];
  if (secret !== undefined && !['GET', 'HEAD'].includes(request.method)) requireConsole(request);
  return secret;
}

export function requireConsole({ headers }: FastifyRequest): void {
  if (headers[CONSOLE_HEADER] === undefined || (headers['sec-fetch-site'] ?? 'same-origin') !== 'same-origin') {
    throw new Problem('origin.denied', 'A session can be used only by the console. Programs send a key as bearer.');
  }
}

export function cookieOptionsOf({ publicUrl }: Settings, lifeMs: number): SerializeOptions {
  const { protocol, pathname } = new URL(publicUrl);
  return { httpOnly: true, sameSite: 'strict', secure: protocol === 'https:', path: pathname, maxAge: lifeMs / 1000 };
}

/** Without a secret, the cookie is removed. */
export function setSessionCookie(reply: FastifyReply, settings: Settings, secret?: string): void {
  const options = cookieOptionsOf(settings, secret ? LIMITS.sessionMs : 0);
  reply.header('set-cookie', serialize(cookieNameOf(settings), secret ?? '', options));
}
