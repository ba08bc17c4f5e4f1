import { api, type Schemas } from '../../api/client.ts';
import { useTenant } from '../../api/session.ts';
import { RevokeButton } from '../../forms/revoke-button.tsx';
import { titleOf } from './title.ts';

export function RevokeKey({ of: key }: { of: Schemas['Key'] }) {
  const { path, can } = useTenant();
  if (!can('access:write')) return null;
  return (
    <RevokeButton
      what={titleOf(key)}
      loss={`Whatever uses this key of ${key.principal} is refused from its next call. This can't be undone.`}
      verb="Revoke key"
      done="Revoked the key"
      act={() => api.DELETE('/v1/tenants/{tenant}/keys/{id}', { params: { path: { ...path, id: key.id } } })}
    />
  );
}
