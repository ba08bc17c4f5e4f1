const UNTRUSTED =
  /SELF_SIGNED|UNABLE_TO_GET_ISSUER|UNABLE_TO_VERIFY_LEAF|CERT_UNTRUSTED|CERT_SIGNATURE_FAILURE|INVALID_CA/;

/** `psql` often connects with a URL that fails here, so an error about TLS says how Sluice differs and what mends it. */
export function explainTls(error: NodeJS.ErrnoException): Error {
  const advice = adviceOn(error);
  return advice ? new Error(`${error.message.replace(/\.$/, '')}. ${advice}`) : error;
}

function adviceOn({ code = '', message }: NodeJS.ErrnoException): string | undefined {
  if (UNTRUSTED.test(code))
    return "Unlike psql, Sluice checks the certificate under sslmode=require too. Add sslrootcert=FILE to the URL, with your host's authority in that file.";
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID')
    return "Unlike psql, Sluice checks the host's name under sslmode=require and verify-ca too. Use a name that the certificate has, or give sslmode=verify-ca&uselibpqcompat=true with sslrootcert=FILE.";
  if (message.includes('does not support SSL'))
    return 'Unlike psql, Sluice does not fall back to plain text under sslmode=prefer. Turn on TLS in the server, or give sslmode=disable.';
  if (/no encryption|SSL off|connection is insecure|(SSL|TLS)[\w/ ]* required/i.test(message))
    return 'Unlike psql, Sluice uses TLS only if the URL asks for it. If the server wants TLS, add sslmode=verify-full.';
  return undefined;
}
