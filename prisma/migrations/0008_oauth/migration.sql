-- What oidc-provider stores: interactions, codes, refresh tokens, grants and registered clients. An id may be a secret,
-- so only its hash is here, and the payload is encrypted.
CREATE TABLE oauth_artifacts (
  tenant_id   uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
  model       text NOT NULL,
  hash        text COLLATE "C" NOT NULL,
  key_id      uuid,
  payload     bytea NOT NULL,
  consumed_at timestamptz(3),
  created_at  timestamptz(3) NOT NULL DEFAULT now(),
  expires_at  timestamptz(3) NOT NULL,
  PRIMARY KEY (tenant_id, model, hash),
  FOREIGN KEY (tenant_id, key_id) REFERENCES keys ON DELETE CASCADE
);

CREATE INDEX ON oauth_artifacts (tenant_id, key_id);
CREATE INDEX ON oauth_artifacts (tenant_id, expires_at);

-- Counts of what anyone may try without signing in, shared by all replicas.
CREATE TABLE attempts (
  tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
  subject   text NOT NULL,
  count     integer NOT NULL,
  resets_at timestamptz(3) NOT NULL,
  PRIMARY KEY (tenant_id, subject)
);

CREATE INDEX ON attempts (tenant_id, resets_at);

CALL seal_off('oauth_artifacts');
CALL seal_off('attempts');
