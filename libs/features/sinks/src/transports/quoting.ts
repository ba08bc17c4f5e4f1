import { LIMITS, type SinkSecrets } from '@sluice/contracts';
import { spellOutControls } from '../formats/controls.ts';
import { credentialsOf } from '../secrets/sink-secrets.ts';

export type Quote = (text: string) => string;

/** Makes a receiver's words fit for an error: short, on one line, and without the credentials that it may echo. */
export function quoting(sink: SinkSecrets): Quote {
  const { url, headers = {} } = sink;
  const values = [
    ...Object.values(credentialsOf(sink)),
    ...Object.values(headers),
    ...new URL(url).searchParams.values(),
  ];
  const secrets = values
    .flatMap(formsOf)
    .filter(Boolean)
    .toSorted((a, b) => b.length - a.length);
  return (text) => {
    // Hidden before the cut, which could otherwise leave the start of one.
    const hidden = secrets.reduce((rest, secret) => rest.replaceAll(secret, '***'), text);
    return spellOutControls(hidden.slice(0, LIMITS.receiverQuoteLength).toWellFormed());
  };
}

function formsOf(value: string): string[] {
  const [, scheme = '', credential = ''] = /^(\S+) +(.+)$/.exec(value) ?? [];
  const pair = scheme.toLowerCase() === 'basic' ? Buffer.from(credential, 'base64').toString() : '';
  return [value, encodeURIComponent(value.toWellFormed()), credential, pair.slice(pair.indexOf(':') + 1)];
}
