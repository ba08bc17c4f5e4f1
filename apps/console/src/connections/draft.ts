import type { UseFormReturnType } from '@mantine/form';
import { type Pairs, recordOf } from '../forms/secret-pairs.tsx';
import type { Connectable, Connection } from './connection.ts';

export const ALGORITHMS = ['ES256', 'ES384', 'RS256', 'PS256', 'EdDSA'] as const;

/** A connection as its form holds it. The fields have the api's names, so that its errors find them. */
export interface Draft {
  label: string;
  name: string;
  keepSecrets: boolean;
  method: 'authorization_code' | 'client_credentials' | 'headers' | 'values';
  headers: Pairs;
  values: Record<string, string>;
  oauth: {
    clientId: string;
    clientSecret: string;
    privateKey: string;
    signingAlgorithm: (typeof ALGORITHMS)[number] | '';
    scopes: string[];
  };
}

export type DraftForm = UseFormReturnType<Draft>;

function methodOf(server: Connectable, connection: Connection | undefined): Draft['method'] {
  if (server.host === null) return 'values';
  if (connection) return connection.oauth?.grant ?? 'headers';
  return server.oauth ? 'authorization_code' : 'headers';
}

export function draftOf(server: Connectable, connection: Connection | undefined): Draft {
  const headerNames = connection?.secretNames.length ? connection.secretNames : ['Authorization'];
  return {
    label: connection?.label ?? '',
    name: connection?.name ?? '',
    keepSecrets: connection !== undefined,
    method: methodOf(server, connection),
    headers: headerNames.map((name) => [name, '']),
    values: {},
    oauth: {
      clientId: '',
      clientSecret: '',
      privateKey: '',
      signingAlgorithm: '',
      scopes: connection?.oauth?.scopes ?? [],
    },
  };
}

export function nameOf({ name, label }: Draft): string {
  const words = label
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return name || (words?.join('-') ?? 'account');
}

export function specOf({ label, keepSecrets, method, headers, values, oauth }: Draft) {
  if (keepSecrets) return { label };
  if (method === 'headers') return { label, headers: recordOf(headers) };
  if (method === 'values')
    return { label, values: Object.fromEntries(Object.entries(values).filter(([, value]) => value)) };
  const privateKey = (method === 'client_credentials' && oauth.privateKey) || undefined;
  return {
    label,
    headers: {},
    oauth: {
      grant: method,
      clientId: oauth.clientId.trim() || undefined,
      clientSecret: oauth.clientSecret || undefined,
      privateKey,
      signingAlgorithm: (privateKey && oauth.signingAlgorithm) || undefined,
      scopes: oauth.scopes.length > 0 ? oauth.scopes : undefined,
    },
  };
}
