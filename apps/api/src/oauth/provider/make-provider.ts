import type { Settings } from '@sluice/installation';
import type { Fetch } from '@sluice/mcp-client';
import { Provider } from 'oidc-provider';
import type { AttemptLimiter } from '../../auth/attempt-limiter.ts';
import type { Realm } from '../realm/realm.ts';
import type { Stores } from '../storage/adapters.ts';
import { addAgentGrants } from '../tokens/agent-grants.ts';
import { middlewareOf } from './around-provider.ts';
import { applyClientRules } from './client-rules.ts';
import { configurationOf } from './configuration.ts';

interface Services {
  readonly stores: Stores;
  readonly settings: Settings;
  readonly attempts: AttemptLimiter;
  readonly fetch: Fetch;
}

export function makeProvider(issuer: string, realm: Realm, { stores, settings, attempts, fetch }: Services): Provider {
  const provider = new Provider(issuer, configurationOf(realm, stores, settings, fetch));
  // The forwarding headers that it reads are Sluice's own: see `addressAsPublic`.
  provider.proxy = true;
  applyClientRules(provider);
  addAgentGrants(provider, realm, settings);
  for (const middleware of middlewareOf(realm, settings, attempts)) provider.use(middleware);
  return provider;
}
