import { type ForwardedIdentity, identityHeaderNames } from '@sluice/contracts';
import { isHttpTarget, type Target } from '@sluice/mcp-client';

/** People choose the headers of their own accounts, and must not say there who is calling. */
export function withoutIdentity(target: Target, identity: ForwardedIdentity | undefined): Target {
  if (!identity || !isHttpTarget(target)) return target;
  const told = identityHeaderNames(identity);
  // Servers in the manner of CGI read X_User and X.User as X-User.
  const kept = Object.entries(target.headers).filter(
    ([name]) => !told.includes(name.toLowerCase().replace(/[^a-z\d]/g, '-')),
  );
  return { ...target, headers: Object.fromEntries(kept) };
}
