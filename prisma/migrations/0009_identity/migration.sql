-- Whom an issuer's subject stands for. `mapped_roles` are the principal's roles that only the claims gave.
CREATE TABLE identities (
  tenant_id    uuid NOT NULL,
  issuer       text COLLATE "C" NOT NULL,
  subject      text COLLATE "C" NOT NULL,
  principal_id uuid NOT NULL,
  mapped_roles text[] NOT NULL,
  PRIMARY KEY (tenant_id, issuer, subject),
  UNIQUE (tenant_id, principal_id),
  FOREIGN KEY (tenant_id, principal_id) REFERENCES principals ON DELETE CASCADE
);

CREATE TABLE identity_providers (
  tenant_id uuid PRIMARY KEY REFERENCES tenants ON DELETE CASCADE,
  sealed    bytea NOT NULL,
  revision  integer NOT NULL
);

-- When the provider last vouched for a person, and how to ask it again.
CREATE TABLE confirmations (
  tenant_id     uuid NOT NULL,
  principal_id  uuid NOT NULL,
  refresh_token bytea,
  confirmed_at  timestamptz(3) NOT NULL,
  due_at        timestamptz(3),
  lapses_at     timestamptz(3),
  PRIMARY KEY (tenant_id, principal_id),
  FOREIGN KEY (tenant_id, principal_id) REFERENCES identities (tenant_id, principal_id) ON DELETE CASCADE
);

CREATE INDEX ON confirmations (due_at);
CREATE INDEX ON confirmations (lapses_at);

CREATE TABLE passwords (
  tenant_id       uuid NOT NULL,
  principal_id    uuid NOT NULL,
  hash            text,
  invitation_hash text,
  invited_until   timestamptz(3),
  PRIMARY KEY (tenant_id, principal_id),
  UNIQUE (tenant_id, invitation_hash),
  FOREIGN KEY (tenant_id, principal_id) REFERENCES principals ON DELETE CASCADE
);

ALTER TABLE principals ADD COLUMN lapsed boolean NOT NULL DEFAULT false;

CALL seal_off('identities');
CALL seal_off('identity_providers');
CALL seal_off('confirmations');
CALL seal_off('passwords');

CREATE FUNCTION confirmations_due(most integer) RETURNS TABLE ("tenantId" uuid, "principalId" uuid)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT tenant_id, principal_id FROM confirmations WHERE due_at <= now()
  ORDER BY row_number() OVER (PARTITION BY tenant_id ORDER BY due_at) LIMIT most;
$$;

CREATE FUNCTION tenants_with_lapses() RETURNS TABLE (id uuid)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT DISTINCT tenant_id FROM confirmations WHERE lapses_at <= now();
$$;
