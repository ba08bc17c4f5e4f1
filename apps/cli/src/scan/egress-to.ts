import { Egress } from '@sluice/egress';

/** Whoever types a private address means it. A redirect to another one is still refused. */
export function egressTo(url: URL | undefined): Egress {
  return new Egress({ allow: url ? [url.hostname] : [], services: [] });
}
