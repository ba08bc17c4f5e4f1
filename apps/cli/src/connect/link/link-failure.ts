import { messageOf } from '@sluice/contracts';
import { RPC_ERROR, type RpcError } from '@sluice/protocol';
import type { Frame } from './frames.ts';

/** A message got no JSON-RPC answer. The error says what to do about it. */
export class LinkFailure extends Error {
  constructor(
    readonly error: RpcError,
    readonly status?: number,
  ) {
    super(error.message);
  }
}

const MAY_HAVE_RUN = 'The request may have run, and was not sent again: check before you repeat it.';
const CHECK_URL = 'Check the URL, which looks like https://HOST/mcp/TENANT.';

/** Failures to resolve, to connect and to agree on TLS all come before the first byte of a request. */
const BEFORE_SENDING = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT|UNABLE_TO_VERIFY/;

export function networkFailure(url: URL, error: unknown): LinkFailure {
  const cause = (error instanceof Error && error.cause) || error;
  const { code = '', syscall } = cause as NodeJS.ErrnoException;
  const reason = code || messageOf(cause);
  const message =
    BEFORE_SENDING.test(code) || syscall === 'connect'
      ? `Cannot reach ${url.origin} (${reason}), so nothing was sent. Check the URL, and that Sluice is running.`
      : `The connection to ${url.origin} broke (${reason}). ${MAY_HAVE_RUN}`;
  return new LinkFailure({ code: RPC_ERROR.internal, message });
}

export function unanswered(url: URL, streamed: boolean): LinkFailure {
  const message = streamed
    ? `${url.origin} ended its stream without an answer. ${MAY_HAVE_RUN}`
    : `${url.href} did not answer as an MCP endpoint does. ${CHECK_URL}`;
  return new LinkFailure({ code: RPC_ERROR.internal, message });
}

export function errorIn(frame: Frame | undefined): RpcError | undefined {
  const [message] = frame?.messages ?? [];
  return message?.kind === 'response' ? message.reply.error : undefined;
}

export function httpFailure(url: URL, response: Response, said: RpcError | undefined, onCredential: string) {
  const { status } = response;
  const words = [`${url.href} answered HTTP ${status}.`, said?.message, adviceOn(response, onCredential)];
  const message = words.filter(Boolean).join(' ');
  return new LinkFailure({ code: said?.code ?? status, message, data: said?.data }, status);
}

function adviceOn({ status, headers }: Response, onCredential: string): string {
  if (status === 401 || status === 403) return onCredential;
  if (status === 413) return 'Send less at once.';
  if (status === 429) return `Try again in ${Number(headers.get('retry-after')) || 60} s.`;
  if (status >= 500) return `Try again later. ${MAY_HAVE_RUN}`;
  const moved = status < 400 && headers.get('location');
  return moved ? `It redirects to ${moved}: use that URL if you trust it.` : CHECK_URL;
}
