import { type Egress, isLoopbackHost, isPublic, parseAddress, resolveHost } from '@sluice/egress';
import { guardedFetch } from '../http/guarded-fetch.ts';

const PRIVATE_NAME = /^[^.:]+$|\.(local|localhost|internal|intranet|corp|lan|home|home\.arpa|test)$/;

/**
 * Whether an issuer is likely to get Sluice's client metadata document. `trialUrl` is a sign-in with that document, which
 * nobody finishes. Some issuers fetch the document only once a person is there, so the addresses are judged first.
 */
export async function reachesDocument(egress: Egress, publicUrl: string, trialUrl: string): Promise<boolean> {
  if (!(await isOnInternet(publicUrl)) && (await isOnInternet(trialUrl))) return false;
  return guardedFetch(egress)(trialUrl).then(
    ({ status, headers }) => status < 400 && !/[?&]error=invalid_client/.test(headers.get('location') ?? ''),
    // The page of a sign-in need only be within reach of the person's browser.
    () => true,
  );
}

/** A name that can't be resolved here, as behind a proxy, is taken to be on the internet. */
async function isOnInternet(url: string): Promise<boolean> {
  const { hostname } = new URL(url);
  if (isLoopbackHost(hostname) || PRIVATE_NAME.test(hostname)) return false;
  const addresses = await resolveHost(hostname).catch(() => undefined);
  return addresses?.some((address) => isPublic(parseAddress(address))) ?? true;
}
