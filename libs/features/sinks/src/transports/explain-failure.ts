import { messageOf } from '@sluice/contracts';

/** Says why a connection failed and, for a certificate, which field mends it. */
export function explainFailure(error: unknown): string {
  const code = String((error as NodeJS.ErrnoException).code);
  if (code === 'ERR_SSL_WRONG_VERSION_NUMBER') return "The receiver doesn't speak TLS on this port.";
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID')
    return `${messageOf(error)}. If that is the receiver's name, give it as serverName.`;
  const isUnknown = /SELF_SIGNED|UNABLE_TO_(VERIFY_LEAF|GET_ISSUER)/.test(code);
  return isUnknown ? `${messageOf(error)}. If its authority is private, give that as ca.` : messageOf(error);
}
