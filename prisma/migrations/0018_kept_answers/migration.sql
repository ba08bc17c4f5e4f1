-- The answers to requests that had an Idempotency-Key.
CREATE TABLE kept_answers (
  tenant_id  uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
  -- Keyed digests: of the credential with its key, and of the request.
  key        text NOT NULL,
  asked      text NOT NULL,
  -- Encrypted.
  answer     bytea NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (tenant_id, key)
);

CREATE INDEX ON kept_answers (tenant_id, created_at);

CALL seal_off('kept_answers');
