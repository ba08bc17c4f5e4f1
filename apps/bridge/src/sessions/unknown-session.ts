import { UpstreamFailure } from '@sluice/mcp-client';

/** How servers built on the SDKs' samples word it, with status 400 where the specification says 404. */
const NO_SESSION = /no valid session|(invalid|unknown) session|session (id )?(not found|expired)|not initialized/i;

/** Whether the server turned a request away because it has forgotten the session, as after a restart. */
export function isUnknownSession(error: unknown): error is UpstreamFailure {
  if (!(error instanceof UpstreamFailure)) return false;
  return error.status === 404 || (error.status === 400 && NO_SESSION.test(error.message));
}
