import { recordable } from '@sluice/audit';
import type { Consent } from '@sluice/contracts';
import { isLoopbackHost } from '@sluice/egress';
import type { Settings } from '@sluice/installation';
import type { Snapshot } from '@sluice/tenants';
import type { Client } from 'oidc-provider';
import { scopesToGive } from '../../access/keys/scopes-to-give.ts';
import type { Actor } from '../../auth/actor.ts';
import { ASKED_SCOPE } from '../provider/configuration.ts';
import { endpointOf, scopesIn } from '../realm/audience.ts';

/** What a person is shown of an authorization request. They can grant no scope that their own key lacks. */
export function consentOf(
  client: Client,
  params: Record<string, unknown>,
  caller: Actor,
  snapshot: Snapshot,
  settings: Settings,
): Consent {
  const asked = scopesIn(params[ASKED_SCOPE]);
  const offered = scopesToGive(caller, snapshot.rules.scopes);
  return {
    clientName: recordable(client.clientName ?? 'An unnamed client', 100),
    clientHost: URL.canParse(client.clientId) ? new URL(client.clientId).host : null,
    redirectHost: redirectHostOf(String(params.redirect_uri)),
    endpoint: endpointOf(params.resource, snapshot, settings) ?? null,
    scopes: offered.map(({ name, spec }) => ({ name, description: spec.description, asked: asked.includes(name) })),
  };
}

function redirectHostOf(uri: string): string {
  const { protocol, host, hostname } = new URL(uri);
  if (protocol === 'https:') return host;
  return protocol === 'http:' && isLoopbackHost(hostname)
    ? `${hostname} (this computer)`
    : `${protocol}//${host} (an app on this computer)`;
}
